/**
 * Stands between Gradio's client and the network.
 *
 * After one broken request Gradio ignores every event and then reloads the page, which would empty
 * Undo. It has no setting for that. So here a broken request becomes an ordinary failed job. Its
 * client also keeps uploads and places in the queue to itself, and they are passed on from here.
 */

import { sizeOf } from "./elements.js";

const LOST = "The connection was lost.";
const BAD_GATEWAY = 502;
const MESSAGE_END = "\n\n";
const plainFetch = window.fetch.bind(window);

/** Each queued job's ticket, by Gradio's id for it. @type {Map<string, string>} */
const tickets = new Map();
let uploads = 0;

/** @param {(ticket: string, ahead: number) => void} onQueued */
export function watchConnection(onQueued) {
  window.fetch = (input, options) => {
    const { pathname } = new URL(input instanceof Request ? input.url : input, location.href);
    const route = pathname.split("/gradio_api/")[1];
    if (route === "upload") return upload(input, options);
    if (route === "queue/data")
      return Promise.resolve(reports(new Request(input, options), onQueued));
    return options?.method === "POST" && route ? post(input, options) : plainFetch(input, options);
  };
}

/** @param {RequestInfo | URL} input @param {RequestInit} [options] */
async function upload(input, options) {
  const parts = options?.body instanceof FormData ? options.body.getAll("files") : [];
  const bytes = parts.reduce((sum, part) => sum + (part instanceof File ? part.size : 0), 0);
  uploads++;
  document.body.dataset.uploading = `Uploading ${sizeOf(bytes)}…`;
  try {
    return await plainFetch(input, options);
  } finally {
    uploads--;
    if (!uploads) delete document.body.dataset.uploading;
  }
}

/** @param {RequestInfo | URL} input @param {RequestInit} options */
async function post(input, options) {
  let reply;
  try {
    reply = await plainFetch(input, options);
  } catch {
    return Response.json({ detail: LOST }, { status: BAD_GATEWAY });
  }
  // See `Status.begin` for what a job's first input starts with.
  const ticket = /^\{"data":\["(\d+)\\n/.exec(String(options.body))?.[1];
  if (ticket && reply.ok) tickets.set((await reply.clone().json()).event_id, ticket);
  return reply;
}

/**
 * The stream of server-sent events, which ends in good order however the real one does.
 * @param {Request} request @param {(ticket: string, ahead: number) => void} onQueued
 */
function reports(request, onQueued) {
  /** @type {ReadableStream<string>} */
  const stream = new ReadableStream({
    async start(output) {
      for await (const message of messagesOf(request)) {
        if (message.startsWith('data: {"msg":"unexpected_error"')) break;
        if (message.startsWith('data: {"msg":"estimation"')) {
          const { event_id, rank } = JSON.parse(message.slice("data: ".length));
          onQueued(tickets.get(event_id) ?? "", rank);
        }
        output.enqueue(message + MESSAGE_END);
        if (message.startsWith('data: {"msg":"close_stream"')) return output.close();
      }
      for (const last of [{ msg: "unexpected_error", message: LOST }, { msg: "close_stream" }]) {
        if (!request.signal.aborted) output.enqueue(`data: ${JSON.stringify(last)}${MESSAGE_END}`);
      }
      output.close();
    },
  });
  return new Response(stream.pipeThrough(new TextEncoderStream()));
}

/** Whole messages, until the stream ends or breaks. @param {Request} request */
async function* messagesOf(request) {
  try {
    const reply = await plainFetch(request);
    if (!reply.ok || !reply.body) return;
    const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk; !(chunk = await reader.read()).done;) {
      const messages = (unfinished + chunk.value).split(MESSAGE_END);
      unfinished = messages.pop() ?? "";
      yield* messages;
    }
  } catch {
    return;
  }
}
