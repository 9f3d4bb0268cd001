import { setTimeout as sleep } from 'node:timers/promises';
import { Redis, ReplyError } from 'ioredis';
import { messageOf, SilkmapError } from '../../src-shared/errors';
import { PREFIX } from './protocol';

const RECONNECT_MS = 500;
const CLOSING_MS = 2000;
const LOGIN_REFUSED = /^(?:WRONGPASS|NOAUTH|NOPERM)|without any password configured/;
const NO_SUCH_DATABASE = /DB index is out of range/;

export const ignore = (): undefined => undefined;

/** Waits a short while for some tidying up, which never ends if Redis is away. */
export async function briefly(work: Promise<unknown>): Promise<void> {
  await Promise.race([work.catch(ignore), sleep(CLOSING_MS, undefined, { ref: false })]);
}

interface Listeners {
  onUp(): void;
  /** Messages may have been lost, and so may all that Redis held. */
  onDown(): void;
  onMessage(channel: string, message: string): void;
  /** Trying again would not help. */
  onRefused(error: SilkmapError): void;
}

/** The two connections to Redis that a crawl or a worker needs, one of them for listening. They come back by themselves. */
export class RedisLink {
  /** The server's host and port, and any database's number, for messages. */
  readonly address: string;
  readonly commands: Redis;
  readonly #subscriber: Redis;
  /** Redis's channels are shared by all its databases, and its queues are not. So each channel's name ends in this. */
  readonly #channelEnd: string;
  isUp = false;
  /** Why the last try to connect failed. */
  problem: string | undefined;

  constructor(
    url: string,
    private readonly listeners: Listeners,
  ) {
    const { host, pathname } = new URL(url);
    this.address = host + pathname.replace(/^\/0*$/, '');
    const options = { maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_MS, keepAlive: 5000 };
    this.commands = new Redis(url, options);
    this.#subscriber = new Redis(url, options);
    const { db } = this.commands.options;
    this.#channelEnd = db ? `@${db}` : '';
    this.#subscriber.on('message', (channel: string, message: string) =>
      listeners.onMessage(channel.slice(0, channel.length - this.#channelEnd.length), message),
    );
    for (const connection of [this.commands, this.#subscriber]) {
      connection.on('error', (error) => this.#onError(error));
      for (const event of ['ready', 'close']) connection.on(event, () => this.#onChange());
    }
  }

  /** What BullMQ needs to use this server. */
  get queueOptions() {
    return { connection: this.commands, prefix: PREFIX };
  }

  subscribe(channel: string): void {
    this.#subscriber.subscribe(channel + this.#channelEnd).catch(ignore);
  }

  unsubscribe(channel: string): void {
    this.#subscriber.unsubscribe(channel + this.#channelEnd).catch(ignore);
  }

  /** While Redis is away the message is dropped, since it would be out of date by the time that it arrived. */
  publish(channel: string, message: string): void {
    if (this.isUp) this.commands.publish(channel + this.#channelEnd, message).catch(ignore);
  }

  /** Redis's reason for storing nothing, such as being full or a replica. It is undefined if Redis takes a write. */
  async refusalToStore(): Promise<string | undefined> {
    try {
      await this.commands.set(`${PREFIX}:probe`, '', 'PX', 1);
    } catch (error) {
      if (error instanceof ReplyError) return messageOf(error).replace(/\.$/, '');
    }
    return undefined;
  }

  /** Removes every queue whose name starts with this, and all that waits in it. */
  async clear(start: string): Promise<void> {
    const found = this.commands.scanStream({ match: `${PREFIX}:${start}*`, count: 1000 }) as AsyncIterable<string[]>;
    for await (const keys of found) if (keys.length) await this.commands.unlink(keys);
  }

  close(): void {
    this.isUp = false;
    for (const connection of [this.commands, this.#subscriber]) connection.disconnect();
  }

  #onError(error: Error): void {
    const { code } = error as NodeJS.ErrnoException;
    // A server without TLS takes the connection, and then never answers the handshake.
    const hint =
      code === 'ETIMEDOUT' && this.commands.options.tls ? '; if it has no TLS, use redis:// and not rediss://' : '';
    this.problem = code === 'ECONNREFUSED' ? undefined : messageOf(error) + hint;
    const refuse = (why: string) =>
      this.listeners.onRefused(new SilkmapError('failed', `Redis at ${this.address} ${why}.`));
    if (LOGIN_REFUSED.test(error.message))
      refuse(`refused the login. Give it in the queue’s URL, as redis://:PASSWORD@${this.address}`);
    else if (NO_SUCH_DATABASE.test(error.message)) refuse('has no database of that number');
  }

  #onChange(): void {
    const isUp = this.commands.status === 'ready' && this.#subscriber.status === 'ready';
    if (isUp === this.isUp) return;
    this.isUp = isUp;
    if (isUp) this.listeners.onUp();
    else this.listeners.onDown();
  }
}
