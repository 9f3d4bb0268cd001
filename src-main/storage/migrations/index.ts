import audit from './001-audit.sql?raw';
import compare from './001-compare.sql?raw';
import extras from './001-extras.sql?raw';
import packed from './001-packed.sql?raw';
import rendering from './001-rendering.sql?raw';
import tables from './001-tables.sql?raw';
import views from './001-views.sql?raw';
import advice from './002-advice.sql?raw';
import auditCounts from './002-audit-counts.sql?raw';
import content from './002-content.sql?raw';
import discovery from './002-discovery.sql?raw';
import { nameExtractions } from './002-extraction-names';
import fixPlaces from './002-fix-places.sql?raw';
import invalidEntries from './002-invalid-entries.sql?raw';
import fixStates from './002-fix-states.sql?raw';
import httpFaults from './002-http-faults.sql?raw';
import nonPageUrls from './002-non-page-urls.sql?raw';
import linkLists from './002-link-lists.sql?raw';
import ownLoad from './002-own-load.sql?raw';
import planning from './002-planning.sql?raw';
import report from './002-report.sql?raw';
import revisions from './002-revisions.sql?raw';
import traffic from './002-traffic.sql?raw';
import watch from './002-watch.sql?raw';
import type { Step } from './step';

/** Released, so its files must never change. */
const FORMAT_1: Step[] = [tables, views, audit, compare, extras, packed, rendering];

/** Not released yet. To add a step, write a file named `002-…` and add it at the end. Steps run in this order. */
const FORMAT_2: Step[] = [
  // Renames the table `checks` to `non_page_urls`.
  nonPageUrls,
  // Stores each fix's place without its wording.
  fixPlaces,
  // Gives each source of data a revision, and records in each pack what it was built from.
  revisions,
  // Corrects the stored audits' counts of indexable pages and of passed checks.
  auditCounts,
  // Keeps examples of each sitemap's invalid entries.
  invalidEntries,
  // Has saved views and layouts know extractions by name.
  nameExtractions,
  // Keeps what a person decided of a fix apart from the evidence, and the evidence apart for each site.
  fixStates,
  // Stores frames and alternates, instant refreshes as hops, and each sitemap's redirect and parents.
  discovery,
  // Records what was malformed in a page's response, and why HTTP/2 failed for it.
  httpFaults,
  // Stores page types, segments and each fix's own advice, and marks the method of the stored scores.
  advice,
  // Stores data from other tools for each project, and how it matches each crawl.
  traffic,
  // Stores each page's click path, and each project's edits to its client report.
  report,
  // Stores each page's text, what is worked out from it, and each project's decisions on suggested links.
  content,
  // Stores redirect maps with their reviews, and each project's plans.
  planning,
  // Stores schedules with their runs and alerts, and how each site answers AI crawlers.
  watch,
  // Records how much a fast crawl slowed each page's response itself.
  ownLoad,
  // Keeps each page's links in one value too.
  linkLists,
];

/** The steps at index n take a file from format n to format n + 1. */
export const MIGRATIONS: Step[][] = [FORMAT_1, FORMAT_2];
