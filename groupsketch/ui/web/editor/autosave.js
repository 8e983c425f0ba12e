/**
 * Every drawing worked on in this browser, in IndexedDB.
 *
 * A tab writes only to records that it made. Editing any other starts a new version beside it, so
 * no tab can take another's work away. Only the user removes a record.
 */

import { newWork } from "./model/history.js";

const STORE = "drawings";
const SESSION = "groupsketch-tab";
/** Starts the source of what the page can open again by itself: examples and the blank page. */
export const BUILT_IN = "built-in:";

/**
 * @typedef {import("./model/history.js").Work} Work
 * @typedef {{ id: string, project: GS.Project, savedAt: number, family?: string }} Saved
 */

/** A link's source is its fragment. @param {string} [source] */
export const isLink = (source) => !!source?.startsWith("#");

/** @param {Saved} saved */
const isWorthListing = ({ id, project }) => !id.startsWith(BUILT_IN) && project.shapes.length > 0;

/** @param {Work} work */
const recordOf = ({ id, edited, source }) => (source && !edited ? source : id);

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase() {
  const request = indexedDB.open("groupsketch", 1);
  request.onupgradeneeded = () =>
    request.result.createObjectStore(STORE, { keyPath: "id" }).createIndex("savedAt", "savedAt");
  return result(request);
}

/** What a tab remembers over a reload: the record on show, and those that it made. */
class Tab {
  shown = "";
  /** @type {string[]} */
  owned = [];

  constructor() {
    try {
      const { shown = "", owned, left } = JSON.parse(sessionStorage.getItem(SESSION) ?? "{}");
      this.shown = shown;
      // A duplicated tab gets a copy of this storage from a page that has not left.
      if (left) this.owned = owned;
    } catch {
      // A page in another site's frame may be refused storage. The database then reports that.
      return;
    }
    this.write();
    addEventListener("pageshow", () => this.write());
    addEventListener("pagehide", () => this.write(true));
  }

  write(left = false) {
    sessionStorage.setItem(SESSION, JSON.stringify({ ...this, left }));
  }
}

export class Autosave {
  /** Whether the browser refused the last write. */
  failed = false;
  /** Writes that have not reached the disk. */
  writing = 0;
  #database = openDatabase();
  #tab = new Tab();
  #written;
  #editor;

  /** @param {GS.Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    this.#written = editor.latest;
    this.#database.catch(() => this.#report(true));
    editor.addEventListener("document", () => void this.#save());
  }

  /** The work that goes on from a record. @param {Saved} saved */
  resume({ id, family = id }) {
    if (this.#tab.owned.includes(id)) return newWork({ id, family, edited: true });
    return newWork({ source: id, family: id.startsWith(BUILT_IN) ? undefined : family });
  }

  /**
   * What this tab showed before a reload, or else the newest drawing of all.
   * @returns {Promise<{ own?: Saved, newest?: Saved }>}
   */
  async restorable() {
    try {
      const store = await this.#store();
      const own = await result(store.get(this.#tab.shown));
      if (own) return { own };
      const request = store.index("savedAt").openCursor(null, "prev");
      for (let cursor; (cursor = await result(request)); cursor.continue()) {
        if (isWorthListing(cursor.value)) return { newest: cursor.value };
      }
    } catch {
      this.#report(true);
    }
    return {};
  }

  /**
   * The newest first, without the one that is open.
   * @returns {Promise<(Saved & { superseded: boolean })[]>}
   */
  async others() {
    /** @type {Saved[]} */
    const all = await result((await this.#store()).index("savedAt").getAll());
    const listed = all.filter(isWorthListing);
    const newest = new Map(listed.map(({ id, family }) => [family ?? id, id]));
    return listed
      .filter(({ id }) => id !== recordOf(this.#editor.history.now.work))
      .map((saved) => ({ ...saved, superseded: newest.get(saved.family ?? saved.id) !== saved.id }))
      .reverse();
  }

  /** @param {string} id */
  async remove(id) {
    await result((await this.#store("readwrite")).delete(id));
  }

  /** @param {IDBTransactionMode} [mode] */
  async #store(mode) {
    return (await this.#database).transaction(STORE, mode).objectStore(STORE);
  }

  async #save() {
    const [project, { work }] = [this.#editor.latest, this.#editor.history.now];
    if (project === this.#written) return;
    this.#written = project;
    const id = recordOf(work);
    const isOwn = id === work.id;
    this.writing++;
    try {
      this.#tab.shown = id;
      if (isOwn && !this.#tab.owned.includes(id)) this.#tab.owned.push(id);
      this.#tab.write();
      if (isOwn || isLink(id) || id.startsWith(BUILT_IN)) {
        await this.#put({ id, project, savedAt: Date.now(), family: work.family });
      }
      this.#report(false);
    } catch {
      this.#report(true);
    } finally {
      this.writing--;
    }
  }

  /** @param {Saved} saved */
  async #put(saved) {
    const store = await this.#store("readwrite");
    const { transaction } = store;
    store.put(saved);
    // Commit at once: a reload aborts a transaction that is still open.
    transaction.commit();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  }

  /** @param {boolean} failed */
  #report(failed) {
    if (failed === this.failed) return;
    this.failed = failed;
    this.#editor.refresh();
  }
}
