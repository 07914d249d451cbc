import { messageOf } from "../model/wording.js";
import { type Operations, operations } from "./operations.js";

export interface Call {
  operation: keyof Operations;
  parameters: unknown[];
}

export type Reply = { value: unknown } | { error: string };

self.onmessage = async ({ data, ports: [port] }: MessageEvent<Call>) => {
  const reply = (message: Reply) => port?.postMessage(message);
  try {
    reply({ value: await Reflect.apply(operations[data.operation], undefined, data.parameters) });
  } catch (error) {
    reply({ error: messageOf(error) });
  }
};
