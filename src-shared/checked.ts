import type { z } from 'zod';
import { SilkmapError } from './errors';

/** Parses a call's input, or throws a usage error that names the field. */
export function checked<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  throw new SilkmapError(
    'usage',
    `${path.join('.') || 'The input'}${message.startsWith('must') ? ' ' : ': '}${message}.`,
  );
}
