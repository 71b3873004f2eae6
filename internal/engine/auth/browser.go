package auth

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// Capture makes a bundle of what Chrome holds for the sites, with notes on what it could not get.
// Chrome cannot list the origins that have local storage, so Capture looks at those that were
// visited, those of the open tabs and those that set the cookies.
func Capture(ctx context.Context, b *chrome.Browser, name string, sites Sites, visited []string) (_ *Bundle, notes []string, err error) {
	bundle := &Bundle{
		Kind: bundleKind, Version: bundleVersion, Name: name, Saved: time.Now().UTC().Truncate(time.Second),
		Sites: sites, Local: Storage{}, Session: Storage{},
	}
	var origins []string
	if bundle.Cookies, origins, err = readCookies(ctx, b, sites); err != nil {
		return nil, nil, err
	}
	for _, address := range visited {
		origins = append(origins, originOf(address))
	}
	for _, tab := range b.Tabs() {
		origin := originOf(tab.Now().URL)
		origins = append(origins, origin)
		if sites.coverOrigin(origin) && bundle.Session.read(ctx, tab, origin, session) != nil {
			notes = append(notes, "A tab of "+origin+" did not answer, so its session storage is missing.")
		}
	}

	origins = slices.DeleteFunc(origins, func(origin string) bool { return !sites.coverOrigin(origin) })
	slices.Sort(origins)
	failed, err := atOrigins(ctx, b, slices.Compact(origins), func(tab *chrome.Tab, origin string) error {
		if err := bundle.Local.read(ctx, tab, origin, local); !errors.Is(err, errElsewhere) {
			return err
		}
		return nil // an origin that Chrome never shows has no storage
	})
	if err != nil {
		return nil, nil, err
	}
	notes = noteAny(notes, "The local storage of %s could not be read.", failed)

	bare := slices.DeleteFunc(slices.Clone(sites), bundle.holds)
	if len(bare) == len(sites) {
		return nil, nil, api.Errorf(api.NotFound, "This profile holds no cookie or storage of %s, so nothing was saved. Sign in there first, or check --site and --profile.", strings.Join(sites, ", "))
	}
	return bundle, noteAny(notes, "This profile holds nothing of %s.", bare), nil
}

func (s Storage) read(ctx context.Context, tab *chrome.Tab, origin, area string) error {
	items, err := readItems(ctx, tab, origin, area)
	if items != nil {
		s[origin] = items
	}
	return err
}

func (b *Bundle) holds(named string) bool {
	one := Sites{named}
	origins := slices.AppendSeq(slices.Collect(maps.Keys(b.Local)), maps.Keys(b.Session))
	return slices.ContainsFunc(b.Cookies, one.coverCookie) || slices.ContainsFunc(origins, one.coverOrigin)
}

// Load adds the bundle's cookies and local storage to what Chrome holds, with notes on what it could not.
func (b *Bundle) Load(ctx context.Context, browser *chrome.Browser) (notes []string, err error) {
	expired, refused, err := writeCookies(ctx, browser, b.Cookies)
	if err != nil {
		return nil, err
	}
	if expired > 0 {
		notes = append(notes, fmt.Sprintf("Cookies that have expired since the bundle was saved: %d.", expired))
	}
	if refused > 0 {
		notes = append(notes, fmt.Sprintf("Cookies that this Chrome refused: %d.", refused))
	}
	failed, err := atOrigins(ctx, browser, slices.Sorted(maps.Keys(b.Local)), func(tab *chrome.Tab, origin string) error {
		return writeItems(ctx, tab, origin, local, b.Local[origin])
	})
	return noteAny(notes, "The local storage of %s could not be written; it may be full.", failed), err
}

// LoadSessions adds the session storage to the open tabs of its origins, with a note on those that have none.
func (b *Bundle) LoadSessions(ctx context.Context, browser *chrome.Browser) (notes []string) {
	left := maps.Clone(b.Session)
	for _, tab := range browser.Tabs() {
		origin := originOf(tab.Now().URL)
		if items := b.Session[origin]; items != nil && writeItems(ctx, tab, origin, session, items) == nil {
			delete(left, origin)
		}
	}
	return noteAny(nil, "Session storage lives in a tab, and none that is open took that of %s. To have it, open the run with --auth.", slices.Sorted(maps.Keys(left)))
}

func noteAny(notes []string, format string, names []string) []string {
	if len(names) == 0 {
		return notes
	}
	return append(notes, fmt.Sprintf(format, strings.Join(names, ", ")))
}
