/**
 * @param {NonNullable<Timeline['files']>} files The entry first.
 * @returns {LocateSource}
 */
export function scriptSource(files) {
  const texts = files.map(({ path, text }) => ({
    name: path,
    lines: text.replace(/^\ufeff|(\r\n?|\n)$/g, '').split(/\r\n?|\n/),
  }));
  return (events, step, wanted) => {
    const event = events[step - 1];
    /** @param {string | undefined} file */
    const textOf = (file) => texts.find(({ name }) => name === file);
    const text = textOf(wanted) ?? textOf(event.file) ?? texts[0];
    /** @param {Callback[]} callbacks */
    const linesOf = (callbacks) =>
      callbacks.flatMap(({ file, line }) => (file === text.name && line ? [line] : []));
    return { ...text, current: linesOf([event]), scheduling: linesOf(event.queued ?? []) };
  };
}
