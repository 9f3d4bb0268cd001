import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { missingSecrets, type Secrets } from '../../src-shared/secrets';
import type { Session } from '../../src-shared/session';
import type { SecretKey } from '../../src-shared/settings';
import { call } from '../app/client';
import { createStore } from '../app/store';
import { Modal } from '../components/Dialog';
import { readDraft, type Draft } from './draft';
import { Field } from './SettingsPanel';

interface Question {
  session: Session;
  keys: SecretKey[];
  run: (secrets: Secrets) => Promise<unknown>;
}

const asked = createStore<Question | undefined>(undefined);
const close = () => asked.set(undefined);

/** Runs an order that crawls, after asking for whichever of the session's secrets are no longer at hand. */
export async function withSecrets(session: Session, run: Question['run']): Promise<void> {
  const { id: sessionId, settings, status } = session;
  const keys = settings.withheld.length && status !== 'paused' ? await call('missingSecrets', { sessionId }) : [];
  if (keys.length) asked.set({ session, keys, run });
  else await run({});
}

function Asking({ session, keys, run }: Question) {
  const [draft, setDraft] = useState<Draft>(keys.includes('proxy') ? { proxy: session.settings.proxy } : {});
  const { settings: secrets, problems } = readDraft(draft);
  const answer = useMutation({ mutationFn: () => run(secrets), onSuccess: close });
  const isWhole = !missingSecrets({ ...session.settings, ...secrets, withheld: keys }).length;
  const title = 'Give this crawl its access again';
  return (
    <Modal name={title} className="question secrets" onClose={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (!answer.isPending) answer.mutate();
        }}
      >
        <h2>{title}</h2>
        <p className="soft">The database keeps no secrets, and without them the site would answer as to a stranger.</p>
        <div>
          {keys.map((key) => (
            <Field
              key={key}
              name={key}
              value={draft[key]}
              problem={problems[key]}
              onChange={(value) => setDraft({ ...draft, [key]: value })}
            />
          ))}
        </div>
        {answer.error && (
          <p className="problem" role="alert">
            {answer.error.message}
          </p>
        )}
        <div className="buttons">
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button className="primary" disabled={!isWhole}>
            Crawl
          </button>
        </div>
      </form>
    </Modal>
  );
}

export function AskSecrets() {
  const question = asked.useValue();
  return question && <Asking {...question} />;
}
