import { useId, type ReactNode } from 'react';

export interface MenuItem {
  label: string;
  icon?: ReactNode;
  onChoose: () => void;
}

/** A button that opens a short list of actions. The browser's popover does the focus order, Escape and dismissal. */
export function Menu({ name, items, children }: { name: string; items: MenuItem[]; children: ReactNode }) {
  const id = useId();
  return (
    <>
      <button popoverTarget={id} aria-label={name}>
        {children}
      </button>
      <div id={id} popover="auto" className="menu" role="group" aria-label={name}>
        {items.map(({ label, icon, onChoose }) => (
          <button key={label} popoverTarget={id} popoverTargetAction="hide" onClick={onChoose}>
            {icon}
            {label}
          </button>
        ))}
      </div>
    </>
  );
}
