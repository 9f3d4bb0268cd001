/** Listed here because the locale data inside Electron names fewer languages than Node's does. */
const codes = (list: string) => new Set(list.toLowerCase().split(/\s+/));

/** ISO 639-1, with the withdrawn codes that are still understood, such as iw. */
const LANGUAGES =
  codes(`aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee el
  en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik in io is it
  iu iw ja ji jv jw ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mo
  mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg sh
  si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh
  yi yo za zh zu`);

/** ISO 3166-1, and XK for Kosovo. */
const COUNTRIES =
  codes(`AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BR BS BT BV BW BY BZ
  CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE EG EH ER ES ET FI FJ FK FM FO
  FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW GY HK HM HN HR HT HU ID IE IL IM IN IO IQ IR IS IT JE
  JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF MG MH MK ML MM MN MO
  MP MQ MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK PL PM PN PR PS PT PW
  PY QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TC TD TF TG TH TJ TK TL TM
  TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS XK YE YT ZA ZM ZW`);

/** Regions that BCP 47 has and ISO 3166-1 only reserves. */
const OTHER_REGIONS = codes('ac cp cq dg ea eu ez ic ta un');

const LANGUAGE_TAG =
  /^([a-z]{2,3})(?:-[a-z]{3}){0,3}(?:-[a-z]{4})?(?:-([a-z]{2})|-\d{3})?(?:-(?:[a-z\d]{5,8}|\d[a-z\d]{3}))*(?:-[a-wyz\d](?:-[a-z\d]{2,8})+)*(?:-x(?:-[a-z\d]{1,8})+)?$/;

/** By the grammar of BCP 47. Two-letter languages and regions must also exist. */
export function isLanguageTag(tag: string): boolean {
  const [, language, region] = LANGUAGE_TAG.exec(tag.toLowerCase()) ?? [];
  if (!language) return /^[xi](?:-[a-z\d]{1,8})+$/i.test(tag);
  return (
    (language.length === 3 || LANGUAGES.has(language)) &&
    (!region || COUNTRIES.has(region) || OTHER_REGIONS.has(region))
  );
}

/** Google takes less than BCP 47 allows: a two-letter language, a script and a country. So es-419 is wrong here. */
export function hreflangProblem(code: string): string | undefined {
  const lower = code.toLowerCase();
  if (lower === 'x-default') return undefined;
  const [, language, country] = /^([a-z]{2})(?:-[a-z]{4})?(?:-([a-z]{2}))?$/.exec(lower) ?? [];
  if (!language) return 'is not a two-letter language with an optional script and country, joined by hyphens';
  if (!LANGUAGES.has(language)) return 'does not begin with a language';
  if (!country || COUNTRIES.has(country)) return undefined;
  return country === 'uk' ? 'names no country: the United Kingdom is GB' : 'names no country';
}

const SAME_LANGUAGE: Record<string, string> = { iw: 'he', in: 'id', ji: 'yi', nb: 'no', nn: 'no', fil: 'tl' };

export function primaryLanguage(tag: string): string {
  const language = tag.toLowerCase().split(/[-_]/, 1)[0]!;
  return Object.hasOwn(SAME_LANGUAGE, language) ? SAME_LANGUAGE[language]! : language;
}
