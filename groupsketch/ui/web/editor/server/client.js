/** Calls to `ui/editor/routes.py`. */

const PATIENCE_MS = 120_000;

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

/** @param {ArrayBuffer | Uint8Array} bytes */
export const readJson = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
