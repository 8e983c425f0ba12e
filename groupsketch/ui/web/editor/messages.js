/** What the editor tells the user, and asks them. */

const NOTICE_MS = 5000;

export class Messages {
  notice = "";
  /**
   * The first is on show.
   * @type {{ text: string, yes: string, no: string, answer: (yes: boolean) => void }[]}
   */
  questions = [];
  #timer = 0;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {string} text */
  notify(text) {
    clearTimeout(this.#timer);
    this.notice = text;
    if (text) this.#timer = setTimeout(() => this.notify(""), NOTICE_MS);
    this.#onChange();
  }

  /**
   * @param {string} text @param {string} yes @param {string} no
   * @param {AbortSignal} [lapse] answers no
   * @returns {Promise<boolean>}
   */
  confirm(text, yes, no, lapse) {
    return new Promise((resolve) => {
      const answer = (/** @type {boolean} */ agreed) => {
        this.questions = this.questions.filter((question) => question.answer !== answer);
        this.#onChange();
        resolve(agreed);
      };
      lapse?.addEventListener("abort", () => answer(false));
      this.questions.push({ text, yes, no, answer });
      this.#onChange();
    });
  }
}
