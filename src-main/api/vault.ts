import { createHash } from 'node:crypto';
import type { Project } from '../../src-shared/calls/admin';
import { secretsIn, type Secrets } from '../../src-shared/settings/secrets';
import type { Session } from '../../src-shared/crawl/session';

/** A session's secrets, a project's credentials for Google, or the JSON of a schedule's secrets. */
export type StoredSecrets = Secrets & { google?: string; schedule?: string };

export const secretKeyOf = (database: string, ...parts: unknown[]): string =>
  createHash('sha256')
    .update(JSON.stringify([database, ...parts]))
    .digest('hex');

/** Where a door keeps secrets from one launch to the next. */
export interface SecretStore {
  get(key: string): Promise<StoredSecrets | undefined>;
  set(key: string, secrets: StoredSecrets): Promise<void>;
  delete(key: string): Promise<void>;
}

/** The secrets of sessions and projects: in memory while the engine lives, and in the door's store if it has one. */
export class Vault {
  readonly #held = new Map<string, StoredSecrets>();

  constructor(
    private readonly database: string,
    private readonly store: SecretStore | undefined,
  ) {}

  async get(session: Session): Promise<Secrets> {
    if (!session.settings.withheld.length) return {};
    const key = this.#keyOf(session);
    return this.#held.get(key) ?? (await this.store?.get(key)) ?? {};
  }

  async set(session: Session, given: Secrets): Promise<void> {
    if (!session.settings.withheld.length) return;
    const key = this.#keyOf(session);
    const secrets = secretsIn(given);
    this.#held.set(key, secrets);
    await this.store?.set(key, secrets);
  }

  /** Keeps only the logins of the proxy and the queue, after the site would not take its own. */
  async forgetLogin(session: Session): Promise<void> {
    const { proxy, queue } = await this.get(session);
    await this.set(session, { proxy, queue });
  }

  async delete(session: Session): Promise<void> {
    if (!session.settings.withheld.length) return;
    this.#held.delete(this.#keyOf(session));
    await this.store?.delete(this.#keyOf(session));
  }

  async getGoogle(project: Project): Promise<string | undefined> {
    const key = secretKeyOf(this.database, project.id, project.name.toLowerCase());
    return (this.#held.get(key) ?? (await this.store?.get(key)))?.google;
  }

  /** Undefined forgets them. */
  async setGoogle(project: Project, google: string | undefined): Promise<void> {
    const key = secretKeyOf(this.database, project.id, project.name.toLowerCase());
    this.#held.set(key, { google });
    await (google ? this.store?.set(key, { google }) : this.store?.delete(key));
  }

  /** The key holds more than the id, so that a session of another database at the same path never gets these secrets. */
  #keyOf({ id, startedAt, startUrl }: Session): string {
    return secretKeyOf(this.database, id, startedAt, new URL(startUrl).hostname);
  }
}
