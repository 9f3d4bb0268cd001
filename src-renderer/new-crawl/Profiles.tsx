import { Save, Trash2 } from 'lucide-react';
import { draftWithoutSecrets } from '../../src-shared/secrets';
import { changePreferences, usePreferences } from '../app/queries';
import { useKept } from '../app/store';
import { ask } from '../components/Dialog';
import { readDraft, type Draft } from './draft';

const asProfile = (draft: Draft): string => JSON.stringify(readDraft(draftWithoutSecrets(draft)));
const sameSettings = (a: Draft, b: Draft): boolean => asProfile(a) === asProfile(b);

/** Named sets of settings. The choice shows a profile for as long as the form still agrees with it. */
export function Profiles({ draft, onChange }: { draft: Draft; onChange: (draft: Draft) => void }) {
  const { profiles } = usePreferences();
  const [lastName, setLastName] = useKept('profile', '');
  const current = profiles.find((each) => each.name === lastName && sameSettings(each.draft, draft));
  const isChanged = !current && !sameSettings(draft, {});
  const others = (name: string) => profiles.filter((each) => each.name !== name);

  const save = () =>
    ask({
      title: 'Save these settings as a profile',
      text: 'A profile of the same name is replaced. Logins, headers and cookies are left out.',
      field: { label: 'Name', value: lastName, suggestions: profiles.map(({ name }) => name) },
      action: 'Save',
      onAnswer(name) {
        const [problem] = Object.values(readDraft(draft).problems);
        if (problem) throw new Error(problem);
        changePreferences(() => ({
          profiles: [...others(name), { name, draft: draftWithoutSecrets(draft) }].sort((a, b) =>
            a.name.localeCompare(b.name),
          ),
        }));
        setLastName(name);
      },
    });
  const remove = (name: string) =>
    ask({
      title: `Delete the profile “${name}”?`,
      text: 'Crawls that used it keep their settings.',
      action: 'Delete',
      isDangerous: true,
      onAnswer: () => changePreferences(() => ({ profiles: others(name) })),
    });

  return (
    <>
      <select
        aria-label="Profile"
        value={current?.name ?? (isChanged ? ' ' : '')}
        onChange={({ target: { value: name } }) => {
          setLastName(name);
          onChange(profiles.find((each) => each.name === name)?.draft ?? {});
        }}
      >
        <option value="">Default settings</option>
        {profiles.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
        {isChanged && (
          <option value=" " disabled>
            Unsaved settings
          </option>
        )}
      </select>
      {current ? (
        <button type="button" onClick={() => remove(current.name)}>
          <Trash2 /> Delete profile
        </button>
      ) : (
        <button type="button" onClick={save}>
          <Save /> Save profile
        </button>
      )}
    </>
  );
}
