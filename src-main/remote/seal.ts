import {
  createCipheriv,
  createDecipheriv,
  createPublicKey,
  generateKeyPairSync,
  privateDecrypt,
  publicEncrypt,
  randomBytes,
} from 'node:crypto';
import { zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { Packr } from 'msgpackr';

/** The first byte of every record. Raise it when a record's layout changes. */
const RECORD_VERSION = 1;
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const packr = new Packr({ moreTypes: true, useRecords: false });

/**
 * Packs, compresses and encrypts all that a crawl and its workers exchange, so that neither a login nor a page behind one
 * lies in Redis as clear text. Each run has a key of its own, which is never stored.
 */
export class Seal {
  constructor(private readonly key: Buffer = randomBytes(32)) {}

  /** The key, in a form that only the owner of this public key can read. */
  wrapKeyFor(publicKey: string): string {
    return publicEncrypt(createPublicKey(publicKey), this.key).toString('base64');
  }

  close(value: unknown): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.key, nonce);
    const body = Buffer.concat([cipher.update(zstdCompressSync(packr.pack(value))), cipher.final()]);
    return Buffer.concat([Buffer.of(RECORD_VERSION), nonce, cipher.getAuthTag(), body]).toString('base64');
  }

  /** Throws for a record of another version or another run, and for one that was altered. */
  open<Value>(sealed: string): Value {
    const bytes = Buffer.from(sealed, 'base64');
    if (bytes[0] !== RECORD_VERSION) throw new Error(`A record of version ${bytes[0]} cannot be read.`);
    const bodyAt = 1 + NONCE_BYTES + TAG_BYTES;
    const decipher = createDecipheriv(CIPHER, this.key, bytes.subarray(1, 1 + NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(1 + NONCE_BYTES, bodyAt));
    const packed = Buffer.concat([decipher.update(bytes.subarray(bodyAt)), decipher.final()]);
    return packr.unpack(zstdDecompressSync(packed)) as Value;
  }
}

/** A worker's own keys, by which it is given those of the runs. */
export function createKeyring(): { publicKey: string; sealFrom(wrappedKey: string): Seal } {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return {
    publicKey: publicKey.export({ type: 'spki', format: 'pem' }).toString(),
    sealFrom: (wrappedKey) => new Seal(privateDecrypt(privateKey, Buffer.from(wrappedKey, 'base64'))),
  };
}
