package rest

import (
	"net/http"
	"reflect"
	"strings"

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
	binary := content("application/octet-stream", object{"type": "string", "format": "binary"})
	putFile := operation("putFile", "Put a file of at most 100 MB in the caller's workspace, to upload it. A new file answers 201.", jsonOf("File"))
	putFile["requestBody"] = object{"required": true, "content": binary}
	paths := object{
		"/v1/runs":   object{"get": operation("runs", "List the caller's open runs.", jsonOf("Runs"))},
		"/v1/invite": object{"post": operation("invite", "Make the caller's invitation to the live view, to send to them privately. It takes a host token.", jsonOf("Invitation"))},
		"/v1/files/{path}": object{
			"parameters": []object{parameter("path", "path", "A path in the workspace. It may hold slashes.")},
			"get":        operation("getFile", "Fetch a file from the caller's workspace.", binary),
			"put":        putFile,
		},
		"/v1/events": object{"get": operation("events",
			"Follow the caller's runs as server-sent events, or every member's with a host token that names none.",
			content("text/event-stream", reference("Event")))},
		"/v1/openapi.json": object{"get": operation("openapi", "This description.", content("application/json", object{"type": "object"}))},
	}
	for _, tool := range tools.All() {
		call := operation(tool.Verb, tool.Description, jsonOf("Answer"))
		call["requestBody"] = object{"required": true, "content": content("application/json", tool.Schema())}
		paths["/v1/"+tool.Verb] = object{"post": call}
	}
	return object{
		"openapi":  "3.0.3",
		"info":     object{"title": "roombrowser", "version": api.Version, "description": "Every list of codes and kinds may grow."},
		"security": []object{{"token": []string{}}},
		"paths":    paths,
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"schemas": object{
				"Answer":     schemaOf(reflect.TypeFor[tools.Result]()),
				"Runs":       schemaOf(reflect.TypeFor[tools.RunList]()),
				"Event":      schemaOf(reflect.TypeFor[api.Event]()),
				"File":       schemaOf(reflect.TypeFor[storedFile]()),
				"Invitation": schemaOf(reflect.TypeFor[invitation]()),
			},
		},
	}
}

func operation(id, description string, success object) object {
	return object{
		"operationId": id,
		"description": description,
		"parameters": []object{
			parameter(MemberHeader, "header", "With a host token: the member that it speaks for."),
			parameter(RoomHeader, "header", "The room. By default each token has one."),
		},
		"responses": object{
			"200":     object{"description": "Done, or paused for a person.", "content": success},
			"default": object{"description": "An error, with its code and the next step.", "content": jsonOf("Answer")},
		},
	}
}

func parameter(name, in, description string) object {
	return object{"name": name, "in": in, "required": in == "path", "description": description, "schema": object{"type": "string"}}
}

func reference(name string) object            { return object{"$ref": "#/components/schemas/" + name} }
func jsonOf(name string) object               { return content("application/json", reference(name)) }
func content(media string, schema any) object { return object{media: object{"schema": schema}} }

// schemaOf describes how encoding/json writes the plain types that the routes answer.
func schemaOf(t reflect.Type) object {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Int, reflect.Int64:
		return object{"type": "integer"}
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return object{"type": "string", "format": "byte"}
		}
		return object{"type": "array", "items": schemaOf(t.Elem())}
	case reflect.Struct:
		properties, required := object{}, []string{}
		for _, field := range reflect.VisibleFields(t) {
			name, _, optional := strings.Cut(field.Tag.Get("json"), ",")
			if name == "" || name == "-" {
				continue
			}
			properties[name] = schemaOf(field.Type)
			if !optional {
				required = append(required, name)
			}
		}
		return object{"type": "object", "properties": properties, "required": required}
	default:
		return object{"type": "string"}
	}
}
