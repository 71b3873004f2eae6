// What package view's script has already put in the isolated world.
declare function childrenOf(element: Element): Iterable<Node>;
declare function tidy(text: string): string;
declare function isSecret(field: Element): boolean;
declare function secretPlaces(): { places: (Element | Range)[] };
declare function echoHider(): (text: string) => string;
declare const frameIDs: WeakMap<Element, string>;
