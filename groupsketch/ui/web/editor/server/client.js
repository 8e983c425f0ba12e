/** Calls to `ui/editor/routes.py`. */

const PATIENCE_MS = 120_000;
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [400, 4000];
const BUSY_RETRIES = 3;

export class CallError extends Error {
  /** @param {string} message @param {number} status 0 if there was no reply */
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  /** The server is away or busy, so the same call may work later. */
  get passing() {
    return this.status === 0 || this.status === 429 || this.status > 500;
  }
}

/**
 * Aborting `signal` stops the work on the server, and rejects with the signal's reason.
 * @param {string} name @param {object} request @param {AbortSignal} [signal]
 * @returns {Promise<ArrayBuffer>}
 */
export async function call(name, request, signal) {
  const patience = AbortSignal.timeout(PATIENCE_MS);
  let reply;
  try {
    reply = await fetch(`${window.gradio_config.root.replace(/\/$/, "")}/editor/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(request),
      signal: signal ? AbortSignal.any([signal, patience]) : patience,
    });
    // A host that is restarting the server may answer with a page of its own.
    if (reply.headers.get("Content-Type")?.includes("html")) throw new TypeError("Not our reply");
    if (reply.ok) return await reply.arrayBuffer();
  } catch {
    signal?.throwIfAborted();
    throw new CallError("The server cannot be reached.", 0);
  }
  const { detail } = await reply.json().catch(() => ({}));
  throw new CallError(detail ?? `The server failed (${reply.status}).`, reply.status);
}

/** Ever longer pauses between attempts. @param {number} failures */
export const backOff = (failures) =>
  new Promise((resume) =>
    setTimeout(resume, Math.min(FIRST_RETRY_MS * 2 ** failures, LAST_RETRY_MS)),
  );

/**
 * Tries again for as long as the server cannot be reached, and a few times if it is busy.
 * @param {string} name @param {object} request @param {AbortSignal} [signal]
 */
export async function callPatiently(name, request, signal) {
  for (let failures = 0; ; failures++) {
    try {
      return await call(name, request, signal);
    } catch (error) {
      if (!(error instanceof CallError && error.passing)) throw error;
      if (error.status && failures >= BUSY_RETRIES) throw error;
      await backOff(failures);
    }
  }
}

/** @param {ArrayBuffer | Uint8Array} bytes */
export const readJson = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
