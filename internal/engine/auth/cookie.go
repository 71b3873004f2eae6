package auth

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// Cookie is a stored cookie. It is a type of our own so that the format stays when the protocol moves.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"` // with a leading dot if subdomains get it too
	Path     string  `json:"path"`
	Expires  float64 `json:"expires,omitempty"` // Unix seconds; 0 for a session cookie
	Secure   bool    `json:"secure,omitempty"`
	HTTPOnly bool    `json:"http_only,omitempty"`
	SameSite string  `json:"same_site,omitempty"`
	Priority string  `json:"priority,omitempty"`

	// A partitioned cookie is sent only under this top-level site.
	Partition         string `json:"partition,omitempty"`
	CrossSiteAncestor bool   `json:"cross_site_ancestor,omitempty"`
}

// readCookies returns the sites' cookies, and the origins that set them.
func readCookies(ctx context.Context, b *chrome.Browser, sites Sites) (cookies []Cookie, origins []string, err error) {
	all, err := cdp.Call(ctx, b.Session(), storage.GetCookies, storage.GetCookiesParams{})
	if err != nil {
		return nil, nil, err
	}
	for _, c := range all.Cookies {
		cookie := Cookie{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path,
			Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: string(c.SameSite), Priority: string(c.Priority),
		}
		if !c.Session {
			cookie.Expires = c.Expires
		}
		if key := c.PartitionKey; key != nil {
			cookie.Partition, cookie.CrossSiteAncestor = key.TopLevelSite, key.HasCrossSiteAncestor
		}
		if sites.coverCookie(cookie) && !c.PartitionKeyOpaque { // an opaque partition ends with its frame
			cookies = append(cookies, cookie)
			origins = append(origins, sourceOf(c))
		}
	}
	return cookies, origins, nil
}

func sourceOf(c *network.Cookie) string {
	scheme := "https"
	if c.SourceScheme == network.CookieSourceSchemeNonSecure {
		scheme = "http"
	}
	address := scheme + "://" + strings.TrimPrefix(c.Domain, ".")
	if c.SourcePort > 0 {
		address = fmt.Sprint(address, ":", c.SourcePort)
	}
	return originOf(address)
}

// writeCookies sets each cookie in a command of its own, since Chrome refuses a whole list for one bad cookie.
func writeCookies(ctx context.Context, b *chrome.Browser, cookies []Cookie) (expired, refused int, err error) {
	var replies []*chrome.Reply
	for _, c := range cookies {
		if c.Expires != 0 && c.Expires <= float64(time.Now().Unix()) {
			expired++ // setting it would delete a fresher one
			continue
		}
		param := &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: cdp.TimeSinceEpoch(c.Expires),
			Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: network.CookieSameSite(c.SameSite), Priority: network.CookiePriority(c.Priority),
		}
		if c.Partition != "" {
			param.PartitionKey = &network.CookiePartitionKey{TopLevelSite: c.Partition, HasCrossSiteAncestor: c.CrossSiteAncestor}
		}
		replies = append(replies, chrome.Start(b.Session(), storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{param}}))
	}
	for _, reply := range replies {
		err := reply.Wait(ctx, nil)
		if _, byChrome := errors.AsType[*cdproto.Error](err); byChrome {
			refused++
		} else if err != nil {
			return 0, 0, err
		}
	}
	return expired, refused, nil
}
