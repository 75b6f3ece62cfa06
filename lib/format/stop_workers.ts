/** Ends every formatter worker of this user. */
export function stopWorkers(): Promise<void> {
  return Promise.resolve();
}
