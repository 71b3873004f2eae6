package live_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

var prose = strings.Repeat("<p>The quick brown fox jumps over the lazy dog, and the dog takes no notice of it at all.</p>", 20)

// A crowd watches one run through the real product. Its first viewer is the owner.
type crowd struct {
	b     *testing.B
	owner *websocket.Conn
	seen  []chan struct{} // for each viewer: a frame has arrived whole
}

func forEachCrowd(b *testing.B, page string, measure func(*testing.B, crowd)) {
	for _, viewers := range []int{1, 50} {
		b.Run(fmt.Sprint("viewers=", viewers), func(b *testing.B) {
			p := producttest.Shared(b)
			address, _ := producttest.Site(b, map[string]string{"/": page})
			link := producttest.WantOK(b, p.Link.Open(b.Context(), p.Caller(), api.OpenArgs{URL: address})).Head.Live
			c := crowd{b: b}
			c.owner = c.join(link)
			for range viewers - 1 {
				c.join(link)
			}
			c.send(`{"type":"hello","key":"` + redeem(b, p.OK("invite")) + `"}`)
			c.awaitFrame()
			measure(b, c)
		})
	}
}

func redeem(b *testing.B, invitation string) string {
	request, _ := http.NewRequestWithContext(b.Context(), http.MethodPost, invitation, nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	var joined struct{ Key string }
	if err := json.NewDecoder(response.Body).Decode(&joined); err != nil {
		b.Fatal(err)
	}
	return joined.Key
}

func (c *crowd) join(link string) *websocket.Conn {
	conn, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(link, "http")+"/ws", nil)
	if err != nil {
		c.b.Fatal(err)
	}
	_ = response.Body.Close()
	seen := make(chan struct{}, 1)
	c.seen = append(c.seen, seen)
	var reading sync.WaitGroup
	reading.Go(func() {
		for kind, message, err := conn.NextReader(); err == nil; kind, message, err = conn.NextReader() {
			if _, err := io.Copy(io.Discard, message); err == nil && kind == websocket.BinaryMessage && len(seen) == 0 {
				seen <- struct{}{}
			}
		}
	})
	c.b.Cleanup(func() {
		_ = conn.Close()
		reading.Wait()
	})
	return conn
}

func (c *crowd) send(message string) {
	if err := c.owner.WriteMessage(websocket.TextMessage, []byte(message)); err != nil {
		c.b.Fatal(err)
	}
}

// awaitFrame returns when every viewer has had another frame.
func (c *crowd) awaitFrame() {
	late := time.After(30 * time.Second)
	for _, seen := range c.seen {
		select {
		case <-seen:
		case <-late:
			c.b.Fatal("no frame came")
		}
	}
}

// awaitStill lets earlier frames arrive and forgets them, so that the next one shows the next input.
func (c *crowd) awaitStill() {
	for moving := true; moving; {
		time.Sleep(150 * time.Millisecond)
		moving = false
		for _, seen := range c.seen {
			if len(seen) > 0 {
				<-seen
				moving = true
			}
		}
	}
}

// BenchmarkMovingPage counts the frames that reach every viewer.
func BenchmarkMovingPage(b *testing.B) {
	page := `<style>@keyframes slide { to { translate: 1000px } }</style>
		<div style="width:200px;height:100px;background:teal;animation:slide 2s linear infinite"></div>` + prose
	forEachCrowd(b, page, func(b *testing.B, c crowd) {
		for b.Loop() {
			c.awaitFrame()
		}
		b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
	})
}

// BenchmarkInputToFrame times the owner's click on a still page until the last viewer has its frame.
func BenchmarkInputToFrame(b *testing.B) {
	page := `<h1 id=count>0</h1><script>onmousedown = event => { event.preventDefault(); count.textContent++ }</script>` + prose
	forEachCrowd(b, page, func(b *testing.B, c crowd) {
		c.send(`{"type":"take"}`)
		var times []time.Duration
		for b.Loop() {
			b.StopTimer()
			c.awaitStill()
			b.StartTimer()
			start := time.Now()
			for _, action := range []string{"down", "up"} {
				c.send(`{"type":"mouse","action":"` + action + `","x":0.9,"y":0.5,"button":"left","clicks":1}`)
			}
			c.awaitFrame()
			times = append(times, time.Since(start))
		}
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	})
}
