import { unzipSync } from 'fflate';

/** An archive's files, as text by name. */
export const unzip = (bytes) =>
  Object.fromEntries(
    Object.entries(unzipSync(bytes)).map(([name, content]) => [name, Buffer.from(content).toString()]),
  );
