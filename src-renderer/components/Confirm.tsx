import { useEffect, useId, useRef } from 'react';

interface Props {
  title: string;
  text: string;
  action: string;
  onAnswer: (confirmed: boolean) => void;
}

/** Asks before something that cannot be undone. */
export function Confirm({ title, text, action, onAnswer }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      className="confirm"
      aria-labelledby={titleId}
      onClose={(event) => onAnswer(event.currentTarget.returnValue === 'yes')}
    >
      <h2 id={titleId}>{title}</h2>
      <p className="soft">{text}</p>
      <div>
        <button onClick={() => dialog.current?.close()}>Cancel</button>
        <button className="danger" onClick={() => dialog.current?.close('yes')}>
          {action}
        </button>
      </div>
    </dialog>
  );
}
