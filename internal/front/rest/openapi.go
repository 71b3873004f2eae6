package rest

import (
	"net/http"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

type object = map[string]any

func (c Config) openAPI(w http.ResponseWriter, r *http.Request) {
	if _, err := c.audience(r); err != nil {
		RefuseCaller(w, err)
		return
	}
	writeJSON(w, http.StatusOK, describeRoutes())
}

func describeRoutes() object {
	binary := object{"type": "string", "format": "binary"}
	file := content("application/octet-stream", binary)
	ofRun := []object{parameter("run", "path", "The run's id.")}
	paths := object{
		"/v1/runs": object{"get": operation("runs", "List the caller's open runs.", jsonOf("Runs"))},
		"/v1/invite": object{"post": operation("invite",
			"Make the caller's invitation to the live view, to send to them privately. It takes a host token.",
			jsonOf("Invitation"), parameter("run", "query", "The run on which it lands."))},
		"/v1/files/{path}": object{
			"parameters": []object{parameter("path", "path", "A path in the workspace. It may hold slashes.")},
			"get":        operation("getFile", "Fetch a file from the caller's workspace.", file),
			"put":        taking(file, operation("putFile", "Put a file of at most 100 MB in the caller's workspace, to upload it. A new file answers 201.", jsonOf("File"))),
		},
		"/v1/events": object{"get": operation("events",
			"Follow the caller's runs as server-sent events, or every member's with a host token that names none.",
			content("text/event-stream", reference("Event")),
			parameter("Last-Event-ID", "header", "Go on after this event. If some have been lost, an event of the type gap comes first."))},
		"/v1/pauses": object{"get": operation("pauses",
			"List the open questions of the member that a host token names, or every member's.", jsonOf("Pauses"))},
		"/v1/runs/{run}/pause": object{"parameters": ofRun, "get": operation("pause",
			"Read the card of an open question. It takes a host token that names the owner. With no such question it is 404.",
			jsonOf("Card"), parameter("id", "query", "The question. By default the oldest."))},
		"/v1/runs/{run}/answer": object{"parameters": ofRun, "post": taking(jsonOf("Reply"), operation("answer",
			"Pass on the owner's own answer. It takes a host token that names the owner. Once the question is not open it is 409.", jsonOf("Answer")))},
		"/v1/runs/{run}/replay": object{"parameters": ofRun, "get": operation("replay",
			"Fetch a closed run's replay. It takes a host token that names the owner.", content("text/html", binary))},
		"/v1/runs/{run}/guide": object{"parameters": ofRun, "get": operation("guide",
			"Fetch a closed run's guide. It takes a host token that names the owner.", content("image/gif", binary))},
		"/v1/pairings": object{
			"get":  operation("pairings", "List the chat accounts of the member that a host token names, or every member's.", jsonOf("Pairings")),
			"post": taking(jsonOf("PairingRequest"), operation("pair", "Spend a pairing code on a chat account. It takes a host token.", jsonOf("Pairing"))),
		},
		"/v1/openapi.json": object{"get": operation("openapi", "This description.", content("application/json", object{"type": "object"}))},
	}
	for _, tool := range tools.All() {
		paths["/v1/"+tool.Verb] = object{"post": taking(content("application/json", tool.Schema()), operation(tool.Verb, tool.Description, jsonOf("Answer")))}
	}
	return object{
		"openapi":  "3.0.3",
		"info":     object{"title": "roombrowser", "version": api.Version, "description": "Every list of codes and kinds may grow."},
		"security": []object{{"token": []string{}}},
		"paths":    paths,
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"schemas": object{
				"Answer":         schemaOf[tools.Result](),
				"Runs":           schemaOf[tools.RunList](),
				"Event":          schemaOf[Event](),
				"File":           schemaOf[storedFile](),
				"Invitation":     schemaOf[invitation](),
				"Pauses":         schemaOf[waitingList](),
				"Card":           schemaOf[Card](),
				"Reply":          schemaOf[ownersAnswer](),
				"PairingRequest": schemaOf[pairingRequest](),
				"Pairing":        schemaOf[api.Pairing](),
				"Pairings":       schemaOf[pairingList](),
			},
		},
	}
}

func operation(id, description string, success object, more ...object) object {
	return object{
		"operationId": id,
		"description": description,
		"parameters": append([]object{
			parameter(MemberHeader, "header", "With a host token: the member that it speaks for."),
			parameter(RoomHeader, "header", "The room. By default each token has one."),
		}, more...),
		"responses": object{
			"200":     object{"description": "Done, or paused for a person.", "content": success},
			"default": object{"description": "An error, with its code and the next step.", "content": jsonOf("Answer")},
		},
	}
}

func taking(body, operation object) object {
	operation["requestBody"] = object{"required": true, "content": body}
	return operation
}

func parameter(name, in, description string) object {
	return object{"name": name, "in": in, "required": in == "path", "description": description, "schema": object{"type": "string"}}
}

func reference(name string) object            { return object{"$ref": "#/components/schemas/" + name} }
func jsonOf(name string) object               { return content("application/json", reference(name)) }
func content(media string, schema any) object { return object{media: object{"schema": schema}} }

// schemaOf describes how encoding/json writes T.
func schemaOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[[]byte](): {Type: "string", Format: "byte"},
	}})
	if err != nil {
		panic(err) // T holds what JSON cannot, which a test would have met
	}
	loosen(schema)
	return schema
}

// loosen lets objects gain fields, and takes out null, which no route sends and OpenAPI 3.0 has no type for.
func loosen(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if len(schema.Types) > 0 {
		schema.Type, schema.Types = schema.Types[len(schema.Types)-1], nil
	}
	schema.AdditionalProperties = nil
	loosen(schema.Items)
	for _, property := range schema.Properties {
		loosen(property)
	}
}
