package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/launch"
	"github.com/roombrowser/roombrowser/internal/engine/home"
	"github.com/roombrowser/roombrowser/internal/engine/link"
	"github.com/roombrowser/roombrowser/internal/engine/profile"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

type profileCommands struct {
	Profiles struct {
		List   profilesListCommand   `cmd:"" default:"withargs" help:"List the member's profiles."`
		Delete profilesDeleteCommand `cmd:"" help:"Delete a profile, with its sign-ins. One in use is refused."`
		Prune  profilesPruneCommand  `cmd:"" help:"Delete the further profiles that have long been unused."`
	} `cmd:"" help:"List and delete Chrome profiles."`
	SignIn  signInCommand `cmd:"" help:"Open the profile in a plain Chrome, for a site that refuses an automated one."`
	Bundles authCommands  `cmd:"" name:"auth" help:"Save, load and carry the sign-ins of some sites."`
}

// minutes is how the lists print a time.
const minutes = "2006-01-02 15:04"

type profilesListCommand struct {
	JSON bool `help:"Print one JSON object."`
}

func (c *profilesListCommand) Run(ctx context.Context, a *app) error {
	list, err := profile.List(a.home, a.settings.Member)
	if err != nil {
		return err
	}
	status, err := a.link.Status(ctx)
	if err != nil {
		return err
	}
	for i, p := range list {
		list[i].InUse = launch.InUse(p.Path) || slices.ContainsFunc(status.Browsers, func(b link.Browser) bool {
			return b.Member == a.settings.Member && b.Profile == p.Name
		})
	}
	switch {
	case c.JSON:
		return a.printJSON(map[string]any{"profiles": list})
	case len(list) == 0:
		_, err := fmt.Fprintf(a.stdout, "%s has no profile yet. The first run makes one.\n", a.settings.Member)
		return err
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PROFILE\tSIZE\tLAST USED")
	for _, p := range list {
		used := p.Used.Format(minutes)
		if p.InUse {
			used = "open now"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", p.Name, megabytes(p.Bytes), used)
	}
	return table.Flush()
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/1e6) }

type profilesDeleteCommand struct {
	Name string `arg:"" help:"The profile."`
}

func (c *profilesDeleteCommand) Run(ctx context.Context, a *app) error {
	name, err := api.Name("profile", c.Name)
	if err != nil {
		return err
	}
	if err := profile.Check(a.home, a.settings.Member, name); err != nil {
		return err
	}
	if err := a.deleteProfile(ctx, name); err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, "Deleted the profile %s.\n", name)
	return err
}

// deleteProfile starts the engine if need be, because a stopped one's runs still hold their profiles.
func (a *app) deleteProfile(ctx context.Context, name string) error {
	_, err := link.DeleteProfile.Do(ctx, a.link, api.Caller{Member: a.settings.Member, Profile: name}, link.Nothing{})
	return err
}

type profilesPruneCommand struct {
	Days   uint16 `default:"30" help:"How many days a profile must have been unused."`
	DryRun bool   `help:"Only say which would go."`
}

func (profilesPruneCommand) Help() string {
	return "The default profile always stays, and so does one in use."
}

func (c *profilesPruneCommand) Run(ctx context.Context, a *app) error {
	list, err := profile.List(a.home, a.settings.Member)
	if err != nil {
		return err
	}
	since := time.Now().AddDate(0, 0, -int(c.Days))
	list = slices.DeleteFunc(list, func(p profile.Info) bool { return p.Name == home.DefaultProfile || p.Used.After(since) })
	if len(list) == 0 {
		fmt.Fprintf(a.stdout, "No further profile has been unused for %d days.\n", c.Days)
	}
	for _, p := range list {
		if c.DryRun {
			fmt.Fprintf(a.stdout, "Would delete %s (%s, last used %s), unless it is in use.\n", p.Name, megabytes(p.Bytes), p.Used.Format(minutes))
			continue
		}
		switch err := a.deleteProfile(ctx, p.Name); {
		case err == nil:
			fmt.Fprintf(a.stdout, "Deleted %s (%s, last used %s).\n", p.Name, megabytes(p.Bytes), p.Used.Format(minutes))
		case api.CodeOf(err) == api.Declined:
			fmt.Fprintf(a.stdout, "Kept %s, which is in use.\n", p.Name)
		default:
			return err
		}
	}
	return nil
}

type signInCommand struct {
	URL string `arg:"" help:"The site's sign-in page."`
}

func (signInCommand) Help() string {
	return `Nothing drives or records that Chrome. Sign in, then quit it: later runs on the profile are signed in.

	roombrowser sign-in https://accounts.example.com
	roombrowser sign-in https://accounts.example.com --profile work`
}

func (c *signInCommand) Run(ctx context.Context, a *app) error {
	u := site.Parse(c.URL)
	if u == nil {
		return api.Errorf(api.BadInput, "sign-in needs an http or https address, such as https://accounts.example.com.")
	}
	if _, err := link.VacateProfile.Do(ctx, a.link, a.settings, link.Nothing{}); err != nil {
		return err
	}
	name := cmp.Or(a.settings.Profile, home.DefaultProfile)
	dir := a.home.Profile(a.settings.Member, name)
	fmt.Fprintf(a.stderr, "Opening the profile %s in a plain Chrome. Sign in, then quit that Chrome or press Ctrl-C here.\n", name)
	if err := launch.Plain(ctx, launch.Options{Path: a.settings.Browser.Path, Args: a.settings.Browser.Args, Profile: dir}, u.String()); err != nil {
		return err
	}
	if err := profile.Remember(dir, u.Scheme+"://"+strings.ToLower(u.Host)); err != nil {
		return err
	}
	_, err := fmt.Fprintf(a.stdout, "Chrome has quit. Runs on the profile %s keep any sign-in that you made.\n", name)
	return err
}
