package matrix

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/audience/chat"
)

type object = map[string]any

// inRoom is a route of a room's.
func inRoom(room string, parts ...string) string {
	route := []string{"client/v3/rooms", url.PathEscape(room)}
	for _, part := range parts {
		route = append(route, url.PathEscape(part))
	}
	return strings.Join(route, "/")
}

// call sends in, which is nil, a chat.File or what encodes as JSON, and decodes the answer into out, unless that is nil.
func (p *platform) call(ctx context.Context, method, route string, in, out any) error {
	body, media := []byte(nil), "application/json"
	if file, ok := in.(chat.File); ok {
		body, media = file.Content, file.Type
	} else if in != nil {
		body, _ = json.Marshal(in) // plain data always encodes
	}
	request, err := http.NewRequestWithContext(ctx, method, p.server+"/_matrix/"+route, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+p.token)
	request.Header.Set("Content-Type", media)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return errors.Unwrap(err) // less the address, which a sync's filter makes unreadably long
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return explain(response)
	}
	if out == nil {
		out = new(struct{})
	}
	return json.NewDecoder(response.Body).Decode(out)
}

// explain sorts a failure as chat.Platform asks.
func explain(response *http.Response) error {
	var failure struct {
		Code  string `json:"errcode"`
		Error string
		Wait  int `json:"retry_after_ms"`
	}
	_ = json.NewDecoder(response.Body).Decode(&failure) // a proxy answers in HTML
	err := fmt.Errorf("the homeserver says %s %s %.200q", response.Status, failure.Code, failure.Error)
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized:
		return fmt.Errorf("%w: the homeserver does not know this token. Log the bot's account in again, and put its access_token in ROOMBROWSER_MATRIX_TOKEN", chat.ErrSettings)
	case status == http.StatusTooManyRequests:
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // older servers say it only in the body
		return chat.Busy(max(time.Duration(seconds)*time.Second, time.Duration(failure.Wait)*time.Millisecond))
	case status < http.StatusInternalServerError && (failure.Code != "" || status == http.StatusRequestEntityTooLarge):
		return fmt.Errorf("%w: %w", chat.ErrRefused, err)
	}
	return err
}
