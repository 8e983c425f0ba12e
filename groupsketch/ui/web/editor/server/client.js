/** Calls to `ui/editor/calls.py`. Gradio's own `server` object would read every reply as JSON. */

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

/** @param {string} name @param {object} request @returns {Promise<ArrayBuffer>} */
export async function call(name, request) {
  const { root, components } = window.gradio_config;
  const body = JSON.stringify({
    data: { name, request },
    fn_name: "editor_call",
    component_id: components.find(({ props }) => props.elem_id === "editor")?.id,
    // The calls keep nothing in a session, so they need not make Gradio hold one each.
    session_hash: "editor",
  });
  let reply;
  try {
    reply = await fetch(`${root.replace(/\/$/, "")}/gradio_api/component_server`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body,
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    // A host that is restarting the server may answer with a page of its own.
    if (reply.headers.get("Content-Type")?.includes("html")) throw new TypeError("Not our reply");
    if (reply.ok) return await reply.arrayBuffer();
  } catch {
    throw new CallError("The server cannot be reached.", 0);
  }
  const { detail } = await reply.json().catch(() => ({}));
  throw new CallError(detail ?? `The server failed (${reply.status}).`, reply.status);
}

/** @param {ArrayBuffer | Uint8Array} bytes */
export const readJson = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
