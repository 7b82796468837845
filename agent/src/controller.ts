/** Messages to and from the controller. `runner/agent.py` is the other end. */

let questions = 0;

/** Ends the driver, with no reply. Frida unloads the script when the process exits, too. */
export class Unloading extends Error {}

/** Blocks this thread, and only this one, until a message of the type comes. */
export function receive<Body>(type: string): Body {
  let body: Body | undefined;
  recv(type, (message: { body: Body }) => {
    body = message.body;
  }).wait();
  return body as Body;
}

export function ask<Answer>(question: string, ...args: unknown[]): Answer {
  const id = `answer ${questions++}`;
  send({ question, id, args });
  return receive<Answer>(id);
}

export function explain(error: unknown): string {
  return error instanceof Error ? `${error.message}\n${error.stack ?? ""}` : String(error);
}
