package launch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/roombrowser/roombrowser/internal/atomicfile"
)

// preferences are the settings that have no flag.
var preferences = map[string]any{
	"plugins.always_open_pdf_externally":      true, // a PDF is a download
	"download.prompt_for_download":            false,
	"download_bubble.partial_view_enabled":    false,
	"credentials_enable_service":              false, // no offer to save a password
	"profile.password_manager_leak_detection": false,
	"autofill.profile_enabled":                false,
	"autofill.credit_card_enabled":            false,
	"translate.enabled":                       false,
	"net.network_prediction_options":          2,        // a prefetch would pass by the guard and the site flags
	"profile.exit_type":                       "Normal", // no offer to restore after a crash
}

// prepareProfile makes the folder fit for a Chrome to start on, however the last one ended.
func prepareProfile(ctx context.Context, dir string) error {
	if dir == "" {
		return errors.New("no profile folder was given")
	}
	settings := filepath.Join(dir, "Default")
	if err := os.MkdirAll(settings, 0o700); err != nil {
		return err
	}
	if err := awaitUnlocked(ctx, dir); err != nil {
		return err
	}
	// Restoring the session is what keeps session cookies. Its tabs must not load again.
	if err := os.RemoveAll(filepath.Join(settings, "Sessions")); err != nil {
		return err
	}
	return setPreferences(filepath.Join(settings, "Preferences"))
}

// setPreferences puts ours into Chrome's file and keeps the rest.
func setPreferences(file string) error {
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var all map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if decoder.Decode(&all) != nil || all == nil {
		all = map[string]any{} // Chrome, too, starts afresh from a damaged file
	}
	for name, value := range preferences {
		setPath(all, name, value)
	}
	if continuesSession {
		setPath(all, "session.restore_on_startup", continueSession)
	}
	if data, err = json.Marshal(all); err != nil {
		return err
	}
	return atomicfile.Write(file, data, 0o600)
}

func setPath(tree map[string]any, dotted string, value any) {
	key, rest, nested := strings.Cut(dotted, ".")
	if !nested {
		tree[key] = value
		return
	}
	branch, ok := tree[key].(map[string]any)
	if !ok {
		branch = map[string]any{}
		tree[key] = branch
	}
	setPath(branch, rest, value)
}
