/**
 * Every drawing worked on in this browser, in IndexedDB.
 *
 * Each visit writes to a record of its own, and drops the one that it restored only if nobody has
 * written to that since. So two tabs never overwrite each other, and nor does a new drawing.
 */

import { newWork } from "./model/history.js";

const STORE = "drawings";
// Drawings that were opened and left as they were. Edited ones stay until the user removes them.
const KEPT_UNEDITED = 5;

/**
 * @typedef {import("./model/history.js").Work} Work
 * @typedef {{ id: string, project: GS.Project, savedAt: number, uneditedAt?: number, link: string }} Saved
 */

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase() {
  const request = indexedDB.open("groupsketch", 1);
  request.onupgradeneeded = () => {
    const store = request.result.createObjectStore(STORE, { keyPath: "id" });
    for (const field of ["savedAt", "uneditedAt"]) store.createIndex(field, field);
  };
  return result(request);
}

export class Autosave {
  /** Whether the browser refused the last write. */
  failed = false;
  /** Writes that have not reached the disk. */
  writing = 0;
  #database = openDatabase();
  /** @type {GS.Project | undefined} */
  #written;
  /** @type {WeakMap<Work, Partial<Saved>>} */
  #origins = new WeakMap();
  #editor;

  /** @param {GS.Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    this.#database.catch(() => this.#report(true));
    editor.addEventListener("document", () => void this.#save());
  }

  /**
   * A work that goes on from a record, a link or an example.
   * @param {Partial<Saved> & { project: GS.Project }} origin
   * @param {boolean} isStart what the page starts with is written only once it changes
   */
  resume(origin, isStart) {
    const work = newWork(!!origin.id && !origin.uneditedAt);
    this.#origins.set(work, { id: origin.id, savedAt: origin.savedAt });
    if (isStart) this.#written = origin.project;
    return work;
  }

  /** What this tab showed before a reload, and the newest of all. */
  async restorable() {
    try {
      const store = (await this.#database).transaction(STORE).objectStore(STORE);
      const [own, cursor] = await Promise.all([
        result(store.get(sessionStorage.getItem(STORE) ?? "")),
        result(store.index("savedAt").openCursor(null, "prev")),
      ]);
      return /** @type {{ own?: Saved, newest?: Saved }} */ ({ own, newest: cursor?.value });
    } catch {
      this.#report(true);
      return {};
    }
  }

  /** The newest first, without the one that is open. @returns {Promise<Saved[]>} */
  async others() {
    const store = (await this.#database).transaction(STORE).objectStore(STORE);
    const { work } = this.#editor.history.now;
    const open = [work.id, this.#origins.get(work)?.id];
    const all = await result(store.index("savedAt").getAll());
    return all.filter(({ id }) => !open.includes(id)).reverse();
  }

  /** @param {string} id */
  async remove(id) {
    await result(
      (await this.#database).transaction(STORE, "readwrite").objectStore(STORE).delete(id),
    );
  }

  async #save() {
    const [project, { work }] = [this.#editor.latest, this.#editor.history.now];
    const origin = this.#origins.get(work);
    if (!project.shapes.length || project === this.#written) return;
    this.#written = project;
    const savedAt = Date.now();
    const uneditedAt = work.edited ? undefined : savedAt;
    this.writing++;
    try {
      const transaction = (await this.#database).transaction(STORE, "readwrite");
      const store = transaction.objectStore(STORE);
      store.put({ id: work.id, project, savedAt, uneditedAt, link: location.hash });
      sessionStorage.setItem(STORE, work.id);
      // Commit at once: a reload aborts a transaction that is still open.
      transaction.commit();
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      await this.#tidy(origin);
      this.#report(false);
    } catch {
      this.#report(true);
    } finally {
      this.writing--;
    }
  }

  /** @param {Partial<Saved> | undefined} origin */
  async #tidy(origin) {
    const store = (await this.#database).transaction(STORE, "readwrite").objectStore(STORE);
    if (origin?.id) {
      const earlier = await result(store.get(origin.id));
      if (earlier?.savedAt === origin.savedAt) store.delete(earlier.id);
      origin.id = undefined;
    }
    const unedited = await result(store.index("uneditedAt").getAllKeys());
    for (const id of unedited.slice(0, -KEPT_UNEDITED)) store.delete(id);
  }

  /** @param {boolean} failed */
  #report(failed) {
    if (failed === this.failed) return;
    this.failed = failed;
    this.#editor.refresh();
  }
}
