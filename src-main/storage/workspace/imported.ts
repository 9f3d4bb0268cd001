/** Whether a row of `sessions`, given by its alias, was made from another crawler's export. */
export const isImportedSql = (session: string): string => `(${session}.plan -> 'importedFacts' IS NOT NULL)`;
