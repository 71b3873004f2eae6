package procedure

import (
	"encoding/json"

	"github.com/roombrowser/roombrowser/internal/api"
)

type object = map[string]any

// Schema is a JSON Schema of a procedure, for editors. Load checks more than it can say.
func Schema() []byte {
	// An editor's YAML reads 007 as a number and no as a boolean. A procedure takes them as text.
	scalar := []string{"string", "number", "boolean"}
	value := func(f field) object {
		o := object{"description": f.about, "type": scalar}
		if f.choices != nil {
			o["examples"] = f.choices
		}
		return o
	}
	vars := object{"type": []string{"object", "null"}, "additionalProperties": object{"type": append(scalar, "null")}}

	var steps []object
	var bare []string
	for _, a := range actions {
		head := object{"type": "null"}
		switch {
		case a.name == Set:
			head = object{"$ref": "#/definitions/vars"}
		case a.value != nil:
			head = value(*a.value)
			if a.optional || a.valueAs != "" {
				head["type"] = append(scalar, "null")
			}
		}
		if a.name != Set && (a.value == nil || a.name == api.Wait || a.name == SignIn) {
			bare = append(bare, a.name)
		}
		head["description"] = a.about
		properties := object{a.name: head}
		if a.valueAs != "" {
			properties[a.valueAs] = value(*a.value)
		}
		for _, name := range a.arguments() {
			properties[name] = object{"$ref": "#/definitions/" + name}
		}
		steps = append(steps, object{
			"type": "object", "properties": properties, "additionalProperties": false,
			"required": append([]string{a.name}, a.needs...),
		})
	}
	definitions := object{"vars": vars}
	for name, f := range arguments {
		definitions[name] = value(f)
	}
	data, _ := json.MarshalIndent(object{ // plain data always encodes
		"$schema": "http://json-schema.org/draft-07/schema#",
		"title":   "roombrowser procedure",
		"type":    "object", "required": []string{"name", "steps"}, "additionalProperties": false,
		"definitions": definitions,
		"properties": object{
			"version":  object{"enum": []int{Version}},
			"name":     object{"type": scalar, "description": "Names the files that a play writes."},
			"purpose":  object{"type": scalar, "description": "What the procedure is for."},
			"device":   object{"enum": api.Devices()},
			"viewport": object{"type": "string", "pattern": viewport.String(), "examples": []string{"1440x900"}},
			"vars":     object{"$ref": "#/definitions/vars"},
			"steps":    object{"type": "array", "minItems": 1, "maxItems": MaxSteps, "items": object{"anyOf": append(steps, object{"enum": bare})}},
		},
	}, "", "  ")
	return append(data, '\n')
}
