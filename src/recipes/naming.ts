/** Returns the first of `baseName`, `base2`, `base3`, … that is not in `usedNames`. */
export function findUnusedName(baseName: string, usedNames: Iterable<string>): string {
  const names = new Set(usedNames);
  let name = baseName;
  for (let suffix = 2; names.has(name); suffix++) name = `${baseName}${suffix}`;
  return name;
}

/** Converts `ship-order` to `shipOrder`, `mail.send` to `mailSend`, `OrderLine` to `orderLine`. */
export function toCamelCase(name: string): string {
  const joinedName = name.replaceAll(/[-._]+(\w)/g, (_, letter: string) => letter.toUpperCase());
  return joinedName.charAt(0).toLowerCase() + joinedName.slice(1);
}
