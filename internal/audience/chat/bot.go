// Package chat brings each pause to its owner's private chat, and their answer back. It is no agent and holds no model,
// and it knows the engine only through the package client.
//
// One goroutine owns a bot's state. Whatever wakes it, it compares what the engine lists with what it has sent (runs.go),
// and sends what is due (send.go). So a restart or a broken connection is no special case.
package chat

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/roombrowser/roombrowser/client"
)

const (
	// engineRetry is how often an engine that is gone is looked for.
	engineRetry = time.Second

	connectWithin = 30 * time.Second

	// callWithin bounds one call to the engine or the platform, with its file.
	callWithin = 2 * time.Minute

	// finishWithin is for a message that is on its way when the bot is ended. Cut off, it would be sent twice.
	finishWithin = 5 * time.Second
)

// ErrNoEngine says that no engine is running, and so that no question is open.
var ErrNoEngine = errors.New("no engine is running")

// Config is what a bot needs.
type Config struct {
	Platform Platform

	// Engine returns a client with a host token. Unless start is set, it may return ErrNoEngine.
	Engine func(ctx context.Context, start bool) (client.Client, error)

	Dir string // for the bot's state
	Log *log.Logger
}

type bot struct {
	Config
	*state
	pace pace

	surveyDue bool          // events may have been lost
	again     time.Duration // how soon there is more to do; 0 for not until something happens
}

// Run serves one platform until ctx ends, and then returns nil.
func Run(ctx context.Context, config Config) error {
	path := filepath.Join(config.Dir, config.Platform.Name())
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	defer lock.Close()
	if free, err := lock.TryLock(); err != nil {
		return err
	} else if !free {
		return fmt.Errorf("%w: another `roombrowser chat` serves %s for this home. End that one first", ErrSettings, config.Platform.Name())
	}
	connecting, cancel := context.WithTimeout(ctx, connectWithin)
	defer cancel()
	id, name, err := config.Platform.Connect(connecting)
	if errors.Is(err, ErrSettings) {
		return err
	} else if err != nil {
		return fmt.Errorf("its server did not answer as it should (%w). Check the network, and ROOMBROWSER_%s_URL", err, strings.ToUpper(config.Platform.Name()))
	}
	b := &bot{Config: config, pace: pace{}}
	if b.state, err = loadState(path+".json", id); err != nil {
		return err
	}
	b.Log.Printf("Connected as %s. To pair, send it in private the code from: roombrowser pair", name)

	heard, events := make(chan Heard), make(chan client.Event)
	cursor, lastEvent := b.Cursor, b.LastEvent
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error { return b.Platform.Listen(running, cursor, func(h Heard) { pass(running, heard, h) }) })
	group.Go(func() error { b.follow(running, lastEvent, events); return nil })
	group.Go(func() error { return b.loop(running, heard, events) })
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

func pass[T any](ctx context.Context, to chan<- T, value T) {
	select {
	case to <- value:
	case <-ctx.Done():
	}
}

func (b *bot) loop(running context.Context, heard <-chan Heard, events <-chan client.Event) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(running))
	defer cancel()
	defer context.AfterFunc(running, func() { time.AfterFunc(finishWithin, cancel) })()
	for running.Err() == nil {
		var due <-chan time.Time
		if b.again > 0 {
			due = time.After(b.again)
		}
		select {
		case <-running.Done():
			return nil
		case h := <-heard:
			b.hear(ctx, h)
		case event := <-events:
			b.note(event)
		case <-due:
		}
		b.again = 0
		if err := b.work(ctx); err != nil {
			return err
		}
	}
	return nil
}

// work does what is due. Its error ends the bot.
func (b *bot) work(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callWithin)
	defer cancel()
	engine, err := b.Engine(ctx, false)
	if err == nil {
		err = b.compare(ctx, engine)
	}
	if errors.Is(err, ErrNoEngine) {
		b.endUnlisted(nil, nil)
	} else if err != nil {
		b.Log.Printf("The engine did not answer: %v", err)
		b.soon(engineRetry)
	}
	reached := &engine
	if err != nil {
		reached = nil
	}
	err = b.sendNext(ctx, reached)
	if err := b.save(); err != nil {
		b.Log.Printf("A restart may repeat messages, since the bot's state cannot be saved: %v", err)
	}
	return err
}

// soon has the loop work again within that time.
func (b *bot) soon(within time.Duration) {
	if within = max(within, time.Nanosecond); b.again == 0 || within < b.again {
		b.again = within
	}
}

// follow passes on the engine's events, and a gap whenever a stream begins or ends. It uses none of the state.
func (b *bot) follow(ctx context.Context, after string, events chan<- client.Event) {
	for ctx.Err() == nil {
		var stream *client.Stream
		engine, err := b.Engine(ctx, false)
		if err == nil {
			stream, err = engine.Events(ctx, after)
		}
		pass(ctx, events, client.Event{Type: gap})
		for err == nil {
			var event client.Event
			if event, err = stream.Next(); err != nil {
				_ = stream.Close() // it is broken already
			} else if after = event.ID; event.Type != stepped {
				pass(ctx, events, event)
			}
		}
		if after == "" && ctx.Err() == nil && (stream != nil || errors.Is(err, ErrNoEngine)) { // all that the next engine has to tell is new
			after = noEvent
			pass(ctx, events, client.Event{ID: after, Type: gap})
		}
		select {
		case <-time.After(engineRetry):
		case <-ctx.Done():
		}
	}
}

// refusal is the engine's answer to a request that it will never grant, or nil.
func refusal(err error) *client.Error {
	if refused, ok := errors.AsType[*client.Error](err); ok && refused.StatusCode < http.StatusInternalServerError && refused.StatusCode != http.StatusUnauthorized {
		return refused
	}
	return nil
}
