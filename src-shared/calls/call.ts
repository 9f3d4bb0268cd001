import { z } from 'zod';

/** Declares a call: `returning<Output>().from(inputSchema)`. */
export const returning = <Output>() => ({
  from: <Input extends z.ZodType>(input: Input) => ({ input }) as { input: Input; output: Output },
});

export const rowId = z.int().positive();
export const sessionId = rowId;
export const oneSession = z.strictObject({ sessionId });

type Declared = Record<string, { input: z.ZodType; output: unknown }>;

/** A function for each of a group of calls. */
export type Handlers<Calls extends Declared> = {
  [Name in keyof Calls]: (
    input: z.output<Calls[Name]['input']>,
  ) => Calls[Name]['output'] | Promise<Calls[Name]['output']>;
};
