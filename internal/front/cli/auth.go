package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/auth"
	"github.com/roombrowser/roombrowser/internal/engine/link"
)

// passphraseVariable has no flag, because other users of a machine can read a command line.
const passphraseVariable = envPrefix + "_PASSPHRASE"

type authCommands struct {
	Save   authSaveCommand   `cmd:"" help:"Save some sites' cookies and storage from the profile, as an encrypted bundle."`
	Load   authLoadCommand   `cmd:"" help:"Put a bundle into the profile."`
	List   authListCommand   `cmd:"" default:"withargs" help:"List the member's bundles."`
	Delete authDeleteCommand `cmd:"" help:"Delete a bundle."`
	Export authExportCommand `cmd:"" help:"Write a bundle to a file under a passphrase, to carry to another machine."`
	Import authImportCommand `cmd:"" help:"Add the bundle in an exported file."`
}

// bundleArg is the name that a command is given.
type bundleArg struct {
	Name string `arg:"" help:"The bundle."`
}

func (b bundleArg) checked() (string, error) { return api.Name("bundle", b.Name) }

func (a *app) bundles() auth.Store { return auth.Store{Home: a.home, Member: a.settings.Member} }

type authSaveCommand struct {
	bundleArg
	Site []string `required:"" placeholder:"SITE" help:"A site to save, such as example.com. Repeatable."`
	More []string `arg:"" optional:"" name:"site" help:"Further sites."`
}

func (authSaveCommand) Help() string {
	return `Name the identity provider too, if the site sends you there to sign in.
Session storage is saved only from tabs that are open.

	roombrowser auth save billing --site example.com --site example-login.com`
}

func (c *authSaveCommand) Run(ctx context.Context, a *app) error {
	who, err := a.caller()
	if err != nil {
		return err
	}
	saved, err := link.SaveAuth.Do(ctx, a.link, who, link.SaveAuthArgs{Name: c.Name, Sites: append(c.Site, c.More...)})
	if err != nil {
		return err
	}
	return a.printBundle("Saved", saved)
}

type authLoadCommand struct{ bundleArg }

func (c *authLoadCommand) Run(ctx context.Context, a *app) error {
	loaded, err := link.LoadAuth.Do(ctx, a.link, a.settings, c.Name)
	if err != nil {
		return err
	}
	return a.printBundle("Loaded", loaded)
}

func (a *app) printBundle(verb string, s api.BundleSummary) error {
	if s.Replaced {
		s.Notes = append(s.Notes, "It replaces the earlier bundle of that name.")
	}
	line := fmt.Sprintf("%s %s (%s): %s.", verb, s.Name, strings.Join(s.Sites, ", "), s.Holds())
	_, err := fmt.Fprintln(a.stdout, strings.Join(append([]string{line}, s.Notes...), "\n"))
	return err
}

type authListCommand struct {
	JSON bool `help:"Print one JSON object."`
}

func (c *authListCommand) Run(a *app) error {
	list, err := a.bundles().List()
	switch {
	case err != nil:
		return err
	case c.JSON:
		return a.printJSON(map[string]any{"bundles": list})
	case len(list) == 0:
		_, err := fmt.Fprintf(a.stdout, "%s has no bundle. Make one with: roombrowser auth save NAME --site SITE\n", a.settings.Member)
		return err
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "BUNDLE\tSAVED\tSITES\tHOLDS")
	for _, s := range list {
		if s.Notes != nil {
			fmt.Fprintf(table, "%s\t-\t-\t%s\n", s.Name, strings.Join(s.Notes, " "))
		} else {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", s.Name, s.Saved.Local().Format(minutes), strings.Join(s.Sites, ", "), s.Holds())
		}
	}
	return table.Flush()
}

type authDeleteCommand struct{ bundleArg }

func (c *authDeleteCommand) Run(a *app) error {
	name, err := c.checked()
	if err != nil {
		return err
	}
	if err := a.bundles().Delete(name); err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, "Deleted the bundle %s. Profiles that loaded it stay signed in.\n", name)
	return err
}

type authExportCommand struct {
	bundleArg
	File string `arg:"" type:"path" help:"The file to write, such as billing.age."`
}

func (authExportCommand) Help() string {
	return "The passphrase comes from " + passphraseVariable + ", or is asked for. Whoever has both it and the file is signed in as you."
}

func (c *authExportCommand) Run(ctx context.Context, a *app) error {
	name, err := c.checked()
	if err != nil {
		return err
	}
	bundle, err := a.bundles().Get(name)
	if err != nil {
		return err
	}
	passphrase, err := a.passphrase(ctx, "Choose a passphrase: ", "Once more: ")
	if err != nil {
		return err
	}
	if err := bundle.Export(c.File, passphrase); err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, "Exported %s to %s. On the other machine, run: roombrowser auth import FILE\n", name, c.File)
	return err
}

type authImportCommand struct {
	File string `arg:"" type:"path" help:"A file that auth export wrote."`
	As   string `env:"-" placeholder:"NAME" help:"Keep it under this name, in place of its own."`
}

func (authImportCommand) Help() string {
	return "The passphrase comes from " + passphraseVariable + ", or is asked for."
}

func (c *authImportCommand) Run(ctx context.Context, a *app) error {
	if _, err := os.Stat(c.File); err != nil {
		return api.Errorf(api.NotFound, "There is no file %s. Name one that `roombrowser auth export` wrote.", c.File)
	}
	passphrase, err := a.passphrase(ctx, "Passphrase: ")
	if err != nil {
		return err
	}
	bundle, err := auth.Import(c.File, passphrase)
	if err != nil {
		return err
	}
	if c.As != "" {
		if bundle.Name, err = api.Name("bundle", c.As); err != nil {
			return err
		}
	}
	imported := bundle.Summary()
	if imported.Replaced, err = a.bundles().Put(bundle); err != nil {
		return err
	}
	return a.printBundle("Imported", imported)
}

// passphrase is the variable's, or else what the person types at every one of the prompts.
func (a *app) passphrase(ctx context.Context, prompts ...string) (passphrase string, err error) {
	if value := os.Getenv(passphraseVariable); value != "" {
		return strings.TrimRight(value, "\r\n"), nil // as read from a file
	}
	terminal, ok := a.stdin.(*os.File)
	if !ok || !isTerminal(terminal) {
		return "", api.Errorf(api.BadInput, "There is no terminal at which to ask for the passphrase. Put it in %s.", passphraseVariable)
	}
	for i, prompt := range prompts {
		fmt.Fprint(a.stderr, prompt)
		typed, err := readUnseen(ctx, int(terminal.Fd()))
		fmt.Fprintln(a.stderr)
		if err != nil {
			return "", err
		}
		if i > 0 && typed != passphrase {
			return "", api.Errorf(api.BadInput, "The two passphrases differ, so nothing was written.")
		}
		passphrase = typed
	}
	return passphrase, nil
}

// readUnseen reads a line without its echo, which comes back also after Ctrl-C.
func readUnseen(ctx context.Context, terminal int) (string, error) {
	before, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	var line []byte
	read := make(chan error, 1)
	go func() {
		var err error
		line, err = term.ReadPassword(terminal)
		read <- err
	}()
	select {
	case err := <-read:
		return string(line), err
	case <-ctx.Done():
		_ = term.Restore(terminal, before) // nothing more can be done for a terminal that has gone
		return "", exitFailed
	}
}
