package cli

import (
	"errors"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// globals are the flags that work before or after any command.
type globals struct {
	Version kong.VersionFlag `env:"-" help:"Print the version."`

	Home      string `group:"Who and where" placeholder:"DIR" help:"The private folder for profiles, keys and journals."`
	Workspace string `group:"Who and where" placeholder:"DIR" help:"Where files are written and uploads are read. Default: the working directory."`
	Member    string `group:"Who and where" placeholder:"NAME" help:"The person whose browser this is. Default: the OS user."`
	Room      string `group:"Who and where" placeholder:"NAME" help:"Share a run with every front that names this room."`

	Profile   string     `group:"Browser" placeholder:"NAME" help:"A further lasting profile of the member's."`
	Ephemeral bool       `group:"Browser" help:"A blank profile that is gone when its run closes."`
	Auth      string     `group:"Browser" placeholder:"NAME" help:"Load this bundle of sign-ins before the run opens."`
	Chrome    string     `group:"Browser" placeholder:"PATH" help:"The Chrome, Chromium or Edge to start."`
	ChromeArg chromeArgs `group:"Browser" placeholder:"ARG" sep:"none" help:"A further argument for Chrome, such as --lang=de. Repeatable."`
	Headless  bool       `group:"Browser" help:"Show no window, even where there is a display."`
	Endpoint  string     `group:"Browser" placeholder:"URL" env:"ROOMBROWSER_ENDPOINT,BNBLOC_BROWSER_ENDPOINT" help:"A running Chrome to attach to, as http or ws. It may hold {member}."`

	Approval  string   `group:"Policy" enum:"owner,chat" default:"owner" help:"Who approves a paused step: the owner, or with chat a confirmed repeat."`
	Guard     string   `group:"Policy" enum:"normal,strict" default:"normal" help:"With strict, every state-changing request and every further site pauses."`
	TrustSite []string `group:"Policy" placeholder:"HOST[:PORT]" help:"No irreversible or upload pauses on exactly this host. Repeatable."`
	AllowSite []string `group:"Policy" placeholder:"SITE" help:"Load only these sites. Repeatable."`
	BlockSite []string `group:"Policy" placeholder:"SITE" help:"Never load these sites. Repeatable."`
	AskBefore []string `group:"Policy" placeholder:"TEXT" sep:"none" help:"Always ask before a step whose control's name or address holds this text. Repeatable."`
	AllowEval bool     `group:"Policy" help:"Allow the eval action, which can read secrets and send them away."`
}

// settings is the caller that the flags describe, still without a workspace or a default room.
func (g globals) settings() (who api.Caller, err error) {
	who = api.Caller{Room: g.Room, Ephemeral: g.Ephemeral, Policy: api.Policy{
		ChatApproval: g.Approval == "chat",
		Strict:       g.Guard == "strict",
		AllowEval:    g.AllowEval,
		TrustSites:   g.TrustSite,
		AllowSites:   g.AllowSite,
		BlockSites:   g.BlockSite,
		AskBefore:    g.AskBefore,
	}}
	if err := site.CheckPolicy(&who.Policy); err != nil {
		return who, err
	}
	if who.Browser, err = g.browser(); err != nil {
		return who, err
	}
	if g.Member == "" {
		g.Member = osMember()
	}
	if who.Member, err = api.Name("member", g.Member); err != nil {
		return who, err
	}
	if g.Profile != "" {
		if who.Profile, err = api.Name("profile", g.Profile); err != nil {
			return who, err
		}
	}
	if g.Auth != "" {
		if who.Auth, err = api.Name("bundle", g.Auth); err != nil {
			return who, err
		}
	}
	if g.Room != "" {
		err = api.CheckRoom(g.Room)
	}
	return who, err
}

// chromeArgs are values that look like flags themselves. A variable holds several.
type chromeArgs []string

// nextChromeArg finds where one argument ends. It may itself hold spaces and commas, as a user agent does.
var nextChromeArg = regexp.MustCompile(`[\s,]+--`)

// Decode implements kong.MapperValue.
func (args *chromeArgs) Decode(ctx *kong.DecodeContext) error {
	token := ctx.Scan.Pop()
	if token.IsEOL() {
		return errors.New("expected an argument for Chrome, such as --lang=de")
	}
	for line := range strings.Lines(nextChromeArg.ReplaceAllString(token.String(), "\n--")) {
		if arg := strings.TrimSpace(line); arg != "" {
			*args = append(*args, arg)
		}
	}
	return nil
}

func (g globals) browser() (browser api.Browser, err error) {
	browser = api.Browser{Path: g.Chrome, Args: g.ChromeArg, Headless: g.Headless, Endpoint: strings.TrimSpace(g.Endpoint)}
	if g.Chrome != "" && filepath.Base(g.Chrome) != g.Chrome { // a path, which the engine would read from another folder
		browser.Path, err = absolute(g.Chrome)
	}
	return browser, err
}

// absolute also expands a leading ~/, since an MCP client's configuration passes through no shell.
func absolute(path string) (string, error) {
	if strings.HasPrefix(path, "~/") {
		return kong.ExpandPath(path), nil
	}
	return filepath.Abs(path)
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9._-]+`)

// osMember is the OS user's name as a member's. A container's user may have none.
func osMember() string {
	var name string
	if current, err := user.Current(); err == nil {
		name = current.Username[strings.LastIndex(current.Username, `\`)+1:] // less a Windows domain
	}
	name, err := api.Name("member", strings.Trim(notInName.ReplaceAllString(name, "-"), "._-"))
	if err != nil {
		return "user"
	}
	return name
}
