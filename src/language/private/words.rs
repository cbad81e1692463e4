//! Word lists for recognising passwords, cards and public fields, in the languages of the lexicon.
//!
//! Entries are in lower case, separated by commas. One that ends in `*` matches any ending.

pub const PASSWORD: &str = "password*,passcode*,passphrase*,passwd,pass word,pass phrase,pwd,pw,passw,passwort*,\
    kennwort*,mot de passe,mdp,contraseña*,contrasena,clave de acceso,senha,palavra-passe,parola d'ordine,wachtwoord*,\
    lösenord*,passord*,adgangskode*,kodeord*,salasan*,hasło,hasłem,hasła,haslo,heslo,heslem,hesla,jelszó*,jelszav*,\
    parolă,parolei,şifre*,parolanız*,kata sandi,mật khẩu,пароль,паролем,пароля,паролю,κωδικός πρόσβασης,\
    κωδικό πρόσβασης,συνθηματικό,كلمة المرور,كلمة السر,بكلمة المرور,وكلمة المرور,סיסמה,סיסמא,הסיסמה,והסיסמה,पासवर्ड,\
    รหัสผ่าน,パスワード,暗証番号,비밀번호*,패스워드*,密码,密碼,口令";
/// These mean a password only when labelled with `:` or `=`, or near words about signing in.
pub const LOOSE_PASSWORD: &str = "pass,clave,parola,secret";
pub const PIN: &str = "pin,pin-code,пин,пин-код";

pub const CARD: &str = "card,cards,visa,mastercard,amex,cc,karte,kreditkarte,carte,tarjeta,cartão,carta,kaart,creditcard,\
    kort*,kart*,kárty*,карт*,κάρτ*,بطاقة,البطاقة,כרטיס,कार्ड,บัตร,thẻ,カード,카드*,卡";
pub const CARD_NUMBER: &str = "card number,card no,cardnumber,cc number,cc-number,credit card,debit card,kartennummer,\
    kreditkartennummer,numéro de carte,número de tarjeta,número de la tarjeta,número do cartão,numero della carta,\
    numero carta,kaartnummer,kortnummer,kortin numero,numer karty,číslo karty,kártyaszám,număr card,numărul cardului,\
    kart numarası,nomor kartu,số thẻ,номер карты,номер картки,αριθμός κάρτας,رقم البطاقة,מספר כרטיס,कार्ड नंबर,\
    หมายเลขบัตร,カード番号,카드 번호,카드번호,卡号,卡號";
pub const CARD_CODE: &str = "cvc*,cvv*,csc,cvn,security code,card code,verification value,prüfnummer,prüfziffer,\
    kartenprüfnummer,sicherheitscode,cryptogramme,code de sécurité,código de seguridad,código de segurança,\
    codice di sicurezza,beveiligingscode,säkerhetskod,sikkerhedskode,sikkerhetskode,turvakoodi,kod bezpieczeństwa,\
    bezpečnostní kód,güvenlik kodu,код безопасности,セキュリティコード,보안 코드,安全码,安全碼";
pub const EXPIRY: &str = "exp,expir*,valid thru,valid until,mm/yy*,mm / yy*,mm/aa,mm/jj,gültig*,ablauf*,validité,caduc*,\
    vencimiento,vence,validade,scadenza,vervaldatum,geldig*,giltig*,udløb*,utløp*,voimassa*,ważn*,platnost,lejárat*,\
    son kullanma,срок*,термін*,有効期限,유효기간,有效期";
pub const NUMBER: &str = "number,no,nr,nummer,numéro,número,numero,#";
pub const CODE: &str = "code,código,codigo,codice,kod,kode,kód,koodi,код,コード";
/// Before `code` or a long number, these show that it does not belong to a card.
pub const NOT_A_CARD: &str = "order,invoice,tracking,parcel,shipment,ticket,reference,ref,id,imei,isbn,ean,serial,barcode,\
    account,phone,transaction,zip,postal,post,area,promo,coupon,discount,voucher,bestellung,bestellnummer,auftrag,\
    rechnung,sendung,commande,facture,colis,pedido,factura,ordine,bestelling,заказ*,订单*,注文*";

/// Between a word for password and its value.
pub const IS: &str =
    "is,are,was,being,ist,lautet,est,es,é,è,är,er,on,jest,je,este,adalah,là,это,είναι,هي,היא,คือ,是,为,為,は,が";
pub const TO: &str = "to,auf,zu,en,par,a,para,naar,till,til,na,на";
pub const OF: &str = "of,for,von,für,de,du,pour,para,di,per,van,voor,för,для";
pub const WITH: &str =
    "with,using,use,via,credentials,creds,mit,avec,con,com,usando,met,med,z,s,se,cu,dengan,với,с,со,з,із";
pub const AND: &str = "and,und,et,y,e,en,och,og,ja,i,a,és,și,ve,dan,và,и,і,та,&";
pub const AS: &str = "as,als,comme,que,como,come,som,jako,sebagai,как,як,user,username";
pub const INTO: &str = "into,in,for,ins,dans,en,em,nel,в";
pub const ARTICLE: &str = "the,my,our,his,her,their,your,a,its,new,old,current,das,dem,mein,meinem,neue,neues,le,mon,la,mi,\
    minha,il,mia,het,mijn,мой";
pub const THEN: &str = "then,to,on,at,as,please,bitte,dann,puis,luego,poi,an,ein";
pub const ENTER: &str =
    "type,enter,put,fill,input,use,paste,gib,tippe,saisis,saisir,entre,escribe,introduce,digite,введи*";
pub const FROM: &str = "from,von,de,da,van,från,fra";
pub const REQUEST: &str = "can,could,would,will,kannst,könntest,peux-tu,puedes";
pub const CHANGE: &str = "change,set,reset,update,änder*,setz*,chang*,cambi*,alter*,mud*,wijzig*,zmień,смени*,измени*";
pub const REPEAT: &str = "confirm*,repeat,retype,re-enter,again,bestätig*,wiederhol*,répète,repite,conferma";
pub const CHECK: &str = "check,verify,confirm,ensure,sure,expect,see,that,whether,if,says,why,what,prüf*,ob,dass,vérifi*,\
    comprueba,verifica*";
/// Used in addition to the lexicon's `sign_in` list.
pub const SIGN_IN: &str = "log in*,sign in*,login,log on*,logging in,signing in,sign up,register,authenticate,credentials,\
    creds,user,username,account,melde,logge,benutzer*,zugangsdaten,connecte*,utilisateur,identifiant*,inicia,usuario,\
    usuário,utente,gebruiker*,войди*,логин*";
/// Words that can follow "password" without being the password.
pub const NO_VALUE: &str = "a,an,the,it,this,that,these,them,one,some*,any*,nothing,none,not,no,my,your,our,his,her,their,\
    i,you,we,is,was,are,and,or,but,then,of,for,from,in,into,on,at,to,as,by,with,if,when,too,very,still,now,also,again,\
    twice,here,there,below,above,please,first,only,field*,box,input,form,page,screen,link,button,prompt,dialog,reset*,\
    recovery,manager,policy,rules,strength,hint,settings,change*,login,auth*,protection,confirmation,requirements,\
    wrong,right,correct,incorrect,valid,invalid,weak,strong,short,long,empty,blank,hidden,shown,given,known,unknown,\
    visible,optional,mandatory,same,default,random,secure,safe,set,sent,ok,instead,text,oauth*,office365,\
    required,expired,masked,saved,stored,provided,supplied,accepted,rejected,updated,missing,\
    falsch,richtig,leer,abgelaufen,erforderlich,vergessen,ändern,zurücksetzen,ein,an,von,für,und,oublié,vide,requis,\
    de,du,et,y,olvidada,incorrecta,correcta,errata,dimenticata,vergeten";

/// Fields that are meant for a credential.
pub const CREDENTIAL: &str = "token*,key,apikey,secret*,credential*,code,otp,totp,2fa,mfa,licen*,schlüssel,clé,jeton,clave,\
    chave,chiave,sleutel,nyckel,klucz,klíč,anahtar*,código,codice,kod,kode,ключ,токен,код,トークン,キー,コード,토큰,키,密钥,令牌,验证码";
/// Fields for a user name or account.
pub const ACCOUNT: &str = "user*,login,account,email,e-mail,id,name,benutzer*,identifiant,utilisateur,usuario,usuário,\
    utente,gebruiker*,логин,ユーザー,用户,账号,아이디";
/// Fields whose text others read, or that goes into addresses and logs.
pub const PUBLIC: &str = "comment*,search*,find,query,filter*,message*,chat*,reply,title,subject,post,tweet,status,review,\
    feedback,description,bio,about,note,notes,caption,headline,topic,question,ask,say,write,share,mind,body,summary,\
    signature,tag,tags,keyword*,nickname,display name,publish,\
    kommentar*,such*,nachricht*,antwort*,titel,betreff,beitrag,beschreibung,notiz*,bewertung,\
    recherch*,cherch*,répon*,titre,objet,sujet,avis,publier,\
    comentar*,comentár*,busca*,búsqueda,mensaje*,respuesta,responder,título,asunto,descripción,reseña,publicar,\
    pesquis*,mensagem,resposta,assunto,descrição,cerca,ricerca,messaggio,rispo*,titolo,oggetto,descrizione,\
    reactie,opmerking*,zoek*,bericht*,onderwerp,sök*,meddelande,rubrik,søg*,søk*,besked,melding,tittel,emne,\
    kommentti,haku,hae,viesti,otsikko,komentarz*,szukaj,wyszuk*,wiadomoś*,tytuł,temat,komentář*,hled*,vyhled*,zpráva,\
    název,hozzászólás*,megjegyzés*,keres*,üzenet*,caută,căutare,mesaj*,titlu,yorum*,ara,arama,başlık,komentar,cari,\
    pesan,judul,bình luận,tìm kiếm,tin nhắn,tiêu đề,коммент*,поиск*,найти,сообщени*,заголов*,тема,отзыв*,чат,комент*,\
    пошук*,повідомлення,σχόλι*,αναζήτηση,μήνυμα,τίτλος,تعليق*,التعليق,بحث,ابحث,البحث,رسالة,תגובה,חיפוש,הודעה,כותרת,\
    टिप्पणी,खोज*,संदेश,शीर्षक,ความคิดเห็น,ค้นหา,ข้อความ,コメント,検索,メッセージ,タイトル,件名,返信,投稿,チャット,\
    댓글*,검색*,메시지*,제목*,채팅*,评论,評論,留言,搜索,搜尋,消息,訊息,标题,標題,回复,聊天";
