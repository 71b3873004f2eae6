package main

import (
	"html/template"
	"net/http"
	"strconv"
	"time"
)

// fetchTime is how long the server takes over the request that a click sets off.
const fetchTime = 100 * time.Millisecond

// Each control changes a line of text, which is how a step's effect is seen in any tool's answer.
// The fetch reads its reply: Playwright MCP waits five seconds for one that is left unread.
var page = template.Must(template.New("").Parse(`<!doctype html><meta charset=utf-8><title>Orders</title>
<style>body { font: 15px sans-serif; margin: 24px } td, th { padding: 4px 16px; text-align: left } nav a { margin-right: 12px }</style>
<nav><a href=/>Overview</a><a href=/orders>Orders</a><a href=/customers>Customers</a><a href=/settings>Settings</a></nav>
<h1>Orders, sheet {{.Sheet}}.</h1>
<p><label>Memo <input oninput="memo.textContent = 'Noted ' + this.value + '.'"></label>
<button onclick="tally.textContent = 'Counted ' + ++counted + '.'">Count</button>
<button onclick="fetch('/stock').then((reply) => reply.json()).then(() => stock.textContent = 'Fetched ' + ++fetched + '.')">Check stock</button>
<p id=memo>No memo<p id=tally>No count<p id=stock>No stock
<script>let counted = 0, fetched = 0</script>
<table><tr><th>Order<th>Customer<th>State<th>Action
{{range .Rows}}<tr><td><a href="/orders/{{.}}">Order {{.}}</a><td>Customer {{.}}<td>Packed<td><button>Edit</button>
{{end}}</table>`))

// site serves an admin page with as many rows as its address asks for.
func site() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/stock", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(fetchTime) //nolint:forbidigo // the slow server is what is measured
		_, _ = w.Write([]byte("7"))
	})
	mux.HandleFunc("/orders", func(w http.ResponseWriter, r *http.Request) {
		rows, _ := strconv.Atoi(r.FormValue("rows")) // without it the table is empty
		w.Header().Set("Content-Type", "text/html")
		_ = page.Execute(w, map[string]any{"Sheet": r.FormValue("sheet"), "Rows": rows}) // it fails only if the browser has gone
	})
	return mux
}
