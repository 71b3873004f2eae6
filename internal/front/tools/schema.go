package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// schema is the part of JSON Schema that every client and model understands.
type schema struct {
	Type        Type       `json:"type"`
	Description string     `json:"description,omitempty"`
	Enum        []string   `json:"enum,omitempty"`
	Items       *schema    `json:"items,omitempty"`
	Properties  properties `json:"properties,omitempty"`
	Required    []string   `json:"required,omitempty"`
}

// properties keep their order, because models tend to write arguments in the order shown.
type properties []Param

// Schema is the JSON Schema of the tool's arguments.
func (t Tool) Schema() json.RawMessage {
	data, _ := json.Marshal(objectSchema(t.Params)) // plain data always encodes
	return data
}

func objectSchema(params []Param) *schema {
	object := &schema{Type: "object", Properties: params}
	for _, p := range params {
		if p.Required {
			object.Required = append(object.Required, p.Name)
		}
	}
	return object
}

// MarshalJSON implements json.Marshaler.
func (params properties) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(params))
	for i, p := range params {
		property := schema{Type: p.Type, Description: p.Description, Enum: p.Enum}
		if p.Of != "" {
			property.Items = &schema{Type: p.Of}
		} else if p.Type == Array {
			property.Items = objectSchema(bare(p.Items))
		}
		value, err := json.Marshal(property)
		if err != nil {
			return nil, err
		}
		members[i] = fmt.Appendf(nil, "%q:%s", p.Name, value)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// bare leaves out the words that the same fields already carry one level up.
func bare(params []Param) []Param {
	short := make([]Param, len(params))
	for i, p := range params {
		short[i] = Param{Name: p.Name, Type: p.Type, Of: p.Of, Required: p.Required}
	}
	return short
}
