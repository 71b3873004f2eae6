package secret

import (
	"slices"
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	for want, names := range map[bool]string{
		true: `Password|Confirm password *|user[password]|userpassword|password2|Password (again)|newPwd|PIN|Enter CVV|CVC2|cardCvc|Card number|Card No.|cc-num|ccnumber|` +
			`Credit card|Debit card|Credit or debit card|Credit card #|Card number (no spaces)|Security code (3 digits)|Enter the verification code that we sent|` +
			`API Key|apiKey|OPENAI_API_KEY|id_api_key|Type your API key here|Personal access token|Token|authtoken|Client secret|Secret|Private key (PEM)|` +
			`رقم البطاقة|安全码|请输入银行卡号|API密钥|カード番号を入力|APIキー|Số thẻ|Mã bảo mật|Número de tarjeta|Clave de API|Cryptogramme visuel|Clé d’API|N° de carte|` +
			`Kreditkartennummer|Kreditkarte|API-Schlüssel|Zugriffstoken|Номер карты|카드번호|ＣＶＶ`,
		false: `|Name|Email|Order number|Phone number|Name on card|Name on credit card|Cardholder|Credit card holder|Card title|Discard note|Password hint|Spin|Shipping|Key|Keyword|` +
			`Token name|API key name|Name of the API key|Name your token|Search API keys|Search token|Max tokens|max_token|Tokens|Access token URL|API key ID|Secretary|Secret name|` +
			`Public key|Promo code|Postal code|Signature|Forgot your password? Enter your email|Last 4 digits of card number|Loyalty card number|` +
			`密钥名称|令牌名称|验证码|トークン名|Tên khóa API|Nombre del token|Nom du jeton|Titulaire de la carte bancaire|Karteninhaber|Name des API-Schlüssels|so the`,
	} {
		for name := range strings.SplitSeq(names, "|") {
			if Name(name) != want {
				t.Errorf("%q: want %v", name, want)
			}
		}
	}
}

func TestParameters(t *testing.T) {
	for name, want := range map[string]bool{
		"_wpnonce": true, "X-Amz-Signature": true, "csrfmiddlewaretoken": true, "card[number]": true, "cvc": true, "pwd": true, "otp": true,
		"max_tokens": false, "action": false, "amount": false, "key": false,
	} {
		if Parameter(name) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}

// The key is in two parts so that no scanner takes it for a real one.
const issuedExample = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"

func TestValues(t *testing.T) {
	for _, value := range []string{
		"4111111111111111", "5555 5555 5555 4444", "2223-0031-2200-3222", "3782 822463 10005", "3056 9309 0259 04", "6011.1111.1111.1117", "3566002020360505",
		"6200 0000 0000 0005", "6205 5000 0000 0000 004", "４２４２４２４２４２４２４２４２", "٤٢٤٢ ٤٢٤٢ ٤٢٤٢ ٤٢٤٢", "4242\u00a04242 – 4242 4242", issuedExample,
	} {
		for _, text := range []string{value, "Use " + value + ". 2 items", "卡" + value + " 12/28"} {
			if got := Values(text); !slices.Equal(got, []string{value}) {
				t.Errorf("%q: got %q", text, got)
			}
		}
	}
	for _, text := range []string{
		"", "1234567890123456", "4111111111111112", "1234567812345670", "490154203237518", "4006381333931", "41111111111111110000", "41.11111111111111", "0.4111111111111111",
		"DE89 4111 1111 1111 1111 00", "ab4111111111111111cd", "2026-12-26 19:54:09", "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx", "npm_config_registry_of_this_project",
	} {
		if Value(text) {
			t.Errorf("%q is taken for a secret", text)
		}
	}
}

func TestAPrintedNumberNeedsACardsGroupsOrName(t *testing.T) {
	for text, want := range map[string]int{"Order 4111111111111111": 0, "Card number: 4111111111111111": 1, "4111 1111 1111 1111": 1, "3782 822463 10005": 1, issuedExample: 1} {
		if got := Printed(text); len(got) != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

// BenchmarkAnswerWithNoSecret is what a full answer pays for being searched.
func BenchmarkAnswerWithNoSecret(b *testing.B) {
	lines := slices.Repeat([]string{`[412] link "Order 2024-0912" | 1,249.00 EUR | shipped on 12/03/2024 to Rotterdam`}, 200)
	var known Known
	for b.Loop() {
		for _, line := range lines {
			Printed(line)
		}
		known.HideLines(lines)
	}
}
