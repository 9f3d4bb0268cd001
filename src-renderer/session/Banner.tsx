import { CircleAlert, CircleCheck, X } from 'lucide-react';

export interface Notice {
  tone: 'good' | 'warn' | 'bad';
  text: string;
}

export function Banner({ notice: { tone, text }, onDismiss }: { notice: Notice; onDismiss?: () => void }) {
  return (
    <div className={`banner ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {tone === 'good' ? <CircleCheck /> : <CircleAlert />}
      <p>{text}</p>
      {onDismiss && (
        <button className="quiet" aria-label="Dismiss" onClick={onDismiss}>
          <X />
        </button>
      )}
    </div>
  );
}
