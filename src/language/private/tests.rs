//! Tests of finding passwords and card details in text.

use proptest::prelude::*;

use super::*;

/// Each line is a text with its secrets between ⟦ and ⟧.
#[track_caller]
fn assert_found(lines: &str) {
    let marked = |line: &str| replace_secrets(&line.replace(['⟦', '⟧'], ""), &mut |value, _| format!("⟦{value}⟧"));
    let found = lines.lines().map(str::trim).map(|line| (line, marked(line).replace("{{⟦", "⟦").replace("⟧}}", "⟧")));
    let wrong: Vec<_> = found.filter(|(line, found)| line != found).map(|(_, found)| found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_password_is_found_however_it_is_given() {
    assert_found(
        r#"Log in as ada with password ⟦birch-otter-4471⟧
        Log in as admin with password ⟦1234⟧, then buy a lantern.
        Log in as admin with ⟦1234⟧ and buy a lantern
        Log in as ada with the password ⟦swordfish⟧ and open the inbox
        Sign in as ada with pw ⟦hunter2⟧.
        Sign in (user ada, pass ⟦Tr0ub4dor&3⟧) and read the news
        Sign in with ada@shop.test and ⟦hunter2!⟧
        Log in with ada:⟦hunter2⟧
        Log in as "ada:⟦swordfish⟧"
        Use the credentials ada@shop.test / ⟦swordfish⟧
        Log in with admin/⟦admin⟧
        Log in. My password is "⟦correct horse battery⟧".
        Log in, the password is ⟦swordfish⟧
        username=ada password=⟦p@ss/word⟧
        Username: ada, Password: ⟦swordfish⟧
        The password for ada is ⟦hunter2⟧
        Set the password of Bob to ⟦n3w-one⟧
        Change my password to ⟦swordfish⟧
        Change my password from ⟦old-one-1⟧ to "⟦new one⟧"
        Can you log in with password ⟦hunter2⟧?
        Log in with password ⟦CorrectHorse⟧ please
        Ada's password is ⟦swordfish⟧
        Log in (ada / ⟦hunter2⟧) and wait
        The credentials are ada:⟦hunter2⟧
        Enter ⟦hunter2⟧ as the password
        Please type '⟦two words⟧' into the password field
        Fill the password field with ⟦hunter2⟧
        Unlock it with PIN ⟦4821⟧
        Open https://ada:⟦hunter2⟧@shop.test/admin
        Melde dich als ada an, das Passwort ist ⟦geheim⟧
        Melde dich mit dem Passwort „⟦Sommer 24⟧“ an
        Connecte-toi avec le mot de passe « ⟦été-2024⟧ »
        Inicia sesión como ada con la contraseña ⟦nube-roja-7⟧
        Entre com a senha: ⟦abacaxi⟧
        Войди как ada с паролем ⟦берёза77⟧
        用密码⟦hunter2⟧登录
        パスワードは⟦hunter2⟧です
        비밀번호는 ⟦hunter2⟧입니다"#,
    );
}

#[test]
fn a_card_is_found_with_its_expiry_and_code() {
    assert_found(
        "Pay with ⟦4000 0566 5566 5556⟧, expiry ⟦12/29⟧, code ⟦737⟧
        Pay with card ⟦4242-4242-4242-4242⟧ ⟦03/2031⟧ ⟦123⟧ and ship to 12 High Street
        Pay 120 with ⟦378282246310005⟧ (exp. ⟦1/30⟧, CVV: ⟦1234⟧), zip code 1010
        Zahle mit der Karte ⟦5555555555554444⟧, gültig bis ⟦08.28⟧, Prüfnummer ⟦901⟧
        Pay the invoice with ⟦4242424242424242⟧
        Use card number ⟦1234 5678 9012 3456⟧
        Order 2 with ⟦4111111111111111⟧ for 10.50, to arrive on 12/24/2030
        カード番号は⟦4111111111111111⟧です",
    );
}

#[test]
fn words_about_passwords_and_other_numbers_are_no_secrets() {
    assert_found(
        r#"Reset the password of Bob
        Reset the password for user42 and tell me when it is done
        Send the password to bob42
        Open the password reset page and ask for a link for ada@shop.test
        Log in and check that the password is masked
        Log in and change password settings
        Log in with my email and password, then open order 1042
        Log in with email/password
        Log in as ada with {{PASSWORD}} and password {{OTHER}}
        Log in as ada with Google
        Log in as ada with OAuth2
        Log in at 10:30 with localhost:8080
        Log in and search for label:bug2
        Enter a wrong password 3 times
        Click "Forgot password" and then "Send"
        Click "Show" in the password field
        Make the password at least 12 characters long
        Is the password field empty?
        Das Passwort ist falsch
        Setze das Passwort von Bob zurück
        Show boarding pass AB1234
        Pin 2024 to the top
        Open shop.test/password/reset42
        Find order 1234567890123456
        Find order no. 4111111111111111
        Log in at https://shop.test/v2/login and open docs/2024
        Find order 4111111111111111
        Track 1Z4111111111111111 and call +4915112345678901
        Send it to DE89 3704 0044 0532 0130 00
        Move the card to Done by 12/29 with code 737"#,
    );
}

#[test]
fn a_field_is_recognised_by_its_name_in_any_language_and_with_a_typo() {
    for name in ["Pasword", "Passwrod", "Pass word", "Wachtwoord", "Пароль", "新しいパスワード", "#user_pwd"]
    {
        assert!(mentions_password(name), "{name}");
    }
    assert!(!["Passport", "Shipping", "Parola chiave", "Passenger"].into_iter().any(mentions_password));
    assert_eq!(SecretKind::by_name("737", "Prüfnummer"), Some(SecretKind::CardCode));
    assert_eq!(SecretKind::by_name("2030-01-01", "Expiry"), None);
    assert_eq!(SecretKind::in_variable("password_hint", "my dog"), None);
}

#[test]
fn stored_steps_keep_their_shape() {
    let steps = "type ada into User\ntype \"a b\" into Password\n2. type \"c\" into \"New password\"\n";
    let stored = "type ada into User\ntype \"{{PASSWORD}}\" into \"Password\"\n2. type \"{{PASSWORD_2}}\" into \"New password\"\n";
    assert_eq!(without_secrets(steps), stored);
}

proptest! {
    #![proptest_config(crate::seeded(512))]

    #[test]
    fn any_text_is_read_into_places_that_do_not_overlap(
        text in r#"(\PC|[ "'“:/.)\n]| |password| is | as | with | into |log in |密码|İ|4242 |12/29|cvc |://|@){0,24}"#,
    ) {
        let found = find_secrets(&text);
        prop_assert!(found.iter().all(|(place, _)| text.get(place.clone()).is_some_and(|value| !value.is_empty())));
        prop_assert!(found.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start));
    }

    #[test]
    fn a_password_with_a_digit_is_taken_whole(value in "[a-zA-Z]{2}[0-9][a-zA-Z0-9!#$%&*+_-]{1,12}") {
        prop_assert_eq!(without_secrets(&format!("Log in with password {value}, please")), "Log in with password {{PASSWORD}}, please");
    }
}
