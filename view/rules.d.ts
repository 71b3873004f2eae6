// What script.go puts before the scripts: secret.Rules.
declare const secretRules: { name: string, about: string, card: string, stems: string[], zeros: number[] };
