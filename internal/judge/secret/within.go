package secret

import (
	"reflect"
	"slices"
)

// Without returns a copy of v with the secrets hidden in every string that it holds, however deep, so that a field which is
// added later is covered too. It leaves alone what a program goes by: strings of a named type, and the fields named in except.
func Without[T any](k *Known, v T, except ...string) T {
	if k.Version() > 0 {
		var texts []*string
		detach(reflect.ValueOf(&v).Elem(), except, &texts)
		k.hide(texts)
	}
	return v
}

// detach gives v copies of what it shares with others, and lists its strings.
func detach(v reflect.Value, except []string, texts *[]*string) {
	switch kind := v.Kind(); {
	case !v.CanSet():
	case v.Type() == reflect.TypeFor[string]():
		text, _ := reflect.TypeAssert[*string](v.Addr())
		*texts = append(*texts, text)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if !slices.Contains(except, v.Type().Field(i).Name) {
				detach(v.Field(i), except, texts)
			}
		}
	case kind == reflect.Pointer && !v.IsNil():
		own := reflect.New(v.Type().Elem())
		own.Elem().Set(v.Elem())
		v.Set(own)
		detach(own.Elem(), except, texts)
	case kind == reflect.Slice && v.Len() > 0 && v.Type().Elem().Kind() != reflect.Uint8:
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		for i := range v.Len() {
			detach(v.Index(i), except, texts)
		}
	}
}
