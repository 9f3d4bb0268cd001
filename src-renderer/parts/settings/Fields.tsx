import './fields.css';
import { useId } from 'react';
import { SETTINGS, type Setting, type SettingKey } from '../../../src-shared/settings';
import { defaultsBeside, typedForm, withChange, type Draft, type ReadDraft } from './draft';
import { USER_AGENTS } from './user-agents';

interface FieldProps {
  name: SettingKey;
  value: string | boolean | undefined;
  /** The default, as a user would type it. */
  initial: string;
  problem: string | undefined;
  onChange: (value: string | boolean) => void;
}

function hintFor({ kind, example, group }: Setting): string | undefined {
  // Other fields show their default here, so an example is worded to look different from one.
  if (example) return `Such as ${example}`;
  if (kind === 'path') return 'A full path';
  if (kind === 'patterns') return group === 'Follow rules' || group === 'Save rules' ? 'Any' : 'One on each line';
  return kind === 'text' ? undefined : 'No limit';
}

function UserAgentPresets({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  const isCustom = !Object.values(USER_AGENTS).includes(value);
  return (
    <select aria-label="Preset" value={isCustom ? '' : value} onChange={(event) => onChange(event.target.value)}>
      {Object.entries(USER_AGENTS).map(([name, text]) => (
        <option key={name} value={text}>
          {name}
        </option>
      ))}
      {isCustom && (
        <option value="" disabled>
          Custom
        </option>
      )}
    </select>
  );
}

function Field({ name, value, initial, problem, onChange }: FieldProps) {
  const id = useId();
  const setting: Setting = SETTINGS[name];
  const common = { id, 'aria-describedby': `${id}-help`, 'aria-invalid': problem !== undefined };
  const typing = {
    ...common,
    spellCheck: false,
    autoComplete: setting.isSecret ? 'off' : undefined,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };

  function control() {
    switch (setting.kind) {
      case 'switch':
        return (
          <input
            {...common}
            type="checkbox"
            checked={String(value ?? initial) === 'true'}
            onChange={(event) => onChange(event.target.checked)}
          />
        );
      case 'choice':
        return (
          <select {...typing} value={String(value ?? initial)}>
            {Object.entries(setting.options).map(([key, label]) => (
              <option key={key} value={key}>
                {label}
              </option>
            ))}
          </select>
        );
      case 'patterns':
        return <textarea {...typing} rows={1} value={String(value ?? '')} placeholder={hintFor(setting)} />;
      default:
        return (
          <input
            {...typing}
            type={name === 'auth' ? 'password' : undefined}
            value={String(value ?? '')}
            placeholder={initial || hintFor(setting)}
          />
        );
    }
  }

  return (
    <div className={`field ${setting.kind}`}>
      <label htmlFor={id}>{setting.label}</label>
      <p id={`${id}-help`} className={problem ? 'problem' : 'soft'}>
        {problem ?? setting.help}
      </p>
      <div>
        {name === 'userAgent' && <UserAgentPresets value={String(value || initial)} onChange={onChange} />}
        {control()}
      </div>
    </div>
  );
}

interface FieldsProps {
  keys: SettingKey[];
  draft: Draft;
  problems: ReadDraft['problems'];
  onChange: (draft: Draft) => void;
}

export function Fields({ keys, draft, problems, onChange }: FieldsProps) {
  const defaults = defaultsBeside(draft);
  return keys.map((key) => (
    <Field
      key={key}
      name={key}
      value={draft[key]}
      initial={String(typedForm(key, defaults[key]))}
      problem={problems[key]}
      onChange={(value) => onChange(withChange(draft, key, value))}
    />
  ));
}
