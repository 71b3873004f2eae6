package relaytest

import (
	"encoding/json"
	"net/http"
)

// Question is a question to the room's model.
type Question struct {
	Type         string            `json:"type"`
	Instructions string            `json:"instructions"`
	Criteria     map[string]string `json:"criteria"`
}

// A Model answers a request's questions by name, each with a JSON object. It must not call the Relay.
type Model func(state string, questions map[string]Question) map[string]string

// Each is a Model that answers every question on its own.
func Each(answer func(state string, question Question) string) Model {
	return func(state string, questions map[string]Question) map[string]string {
		answers := map[string]string{}
		for name, question := range questions {
			answers[name] = answer(state, question)
		}
		return answers
	}
}

// SetModel gives the room a model.
func (r *Relay) SetModel(model Model) { r.update(func() { r.model = model }) }

// NamedModel is the model that the last request asked for.
func (r *Relay) NamedModel() (name string) {
	r.update(func() { name = r.named })
	return name
}

func (r *Relay) systemOne(request *http.Request) (any, *refusal) {
	var body struct {
		Model     string              `json:"model"`
		State     json.RawMessage     `json:"state"`
		Questions map[string]Question `json:"questions"`
	}
	if err := decode(request, &body); err != nil || len(body.Questions) == 0 {
		return nil, r.malformed(http.StatusBadRequest, "systemone: %d questions (%v)", len(body.Questions), err)
	}
	if len(body.State) > 64<<10 {
		return nil, r.malformed(http.StatusRequestEntityTooLarge, "systemone: a state of %d bytes", len(body.State))
	}
	for name, q := range body.Questions {
		choice := q.Type == "choice" && len(q.Criteria) >= 2 && len(q.Criteria) <= 255
		if q.Instructions == "" || !choice && q.Type != "noul" {
			return nil, r.malformed(http.StatusBadRequest, "systemone: %s is of type %q with %d criteria", name, q.Type, len(q.Criteria))
		}
	}
	r.named = body.Model
	if r.model == nil {
		return nil, &refusal{http.StatusConflict, "the room has no model"}
	}
	var state string
	if json.Unmarshal(body.State, &state) != nil {
		state = string(body.State)
	}
	answers := map[string]json.RawMessage{}
	for name, answer := range r.model(state, body.Questions) {
		answers[name] = json.RawMessage(answer)
	}
	return map[string]any{"answers": answers}, nil
}
