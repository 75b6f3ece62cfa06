/** True only when the shell text is sure to change no file. */
export function onlyReads(_command: string): boolean {
  return false;
}
