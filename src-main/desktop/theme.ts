import { nativeTheme } from 'electron';
import type { Engine } from '../api/engine';

/** Gives the title bar, menus and dialogs the theme that the user chose for the page. */
export async function followTheme(engine: Engine): Promise<void> {
  nativeTheme.themeSource = (await engine.call('getPreferences', {})).theme;
  engine.subscribe((event) => {
    if (event.type === 'preferences') nativeTheme.themeSource = event.preferences.theme;
  });
}

/** What shows before the page has painted, and at its edges during a resize. */
export const backgroundColor = (): string => (nativeTheme.shouldUseDarkColors ? '#15171c' : '#ffffff');
