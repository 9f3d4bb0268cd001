import { useEffect, useEffectEvent, useState } from 'react';
import { TYPING_PAUSE_MS } from './hooks';

/**
 * What the user is typing for a value that lives elsewhere. After a pause, `usable` makes a value of it to apply,
 * or returns undefined to leave things as they are. If the value changes by other means, the draft follows it.
 * The third result applies the draft at once.
 */
export function useDraft<Value>(
  value: Value,
  usable: (draft: Value) => Value | undefined,
  apply: (value: Value) => void,
) {
  const current = JSON.stringify(value);
  const [state, setState] = useState({ draft: value, seen: current });
  if (state.seen !== current)
    setState({ seen: current, draft: JSON.stringify(usable(state.draft)) === current ? state.draft : value });

  function settle() {
    const next = usable(state.draft);
    if (next !== undefined && JSON.stringify(next) !== current) apply(next);
  }
  const onPause = useEffectEvent(settle);
  useEffect(() => {
    const timer = setTimeout(() => onPause(), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [state.draft]);
  return [state.draft, (draft: Value) => setState({ seen: current, draft }), settle] as const;
}
