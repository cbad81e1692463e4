version: 1
name: Buy a lantern
url: http://127.0.0.1:8080/shop/
vars:
  PASSWORD: "1234"
steps:
  - include: login.yaml

  - type "lantern" into "Search products"
  - do: click button "Search"
    expect:
      - text "1 product for"
      - text "Trail Lantern"
  - do: click button "Add to cart" near "Trail Lantern"
    expect: text "Added Trail Lantern to your cart"
  - do: click button "Checkout"
    expect:
      - url contains "checkout.html"
      - text "Shipping address"

  - type "Test Customer" into "Full name"
  - type "1 Example Street" into "Street address"
  - type "Oslo" into "City"
  - select "Norway" in "Country"
  - do: click button "Continue to payment"
    expect: text "Payment details"

  - type "4242 4242 4242 4242" into "Card number"
  - type "12/34" into "Expiry date"
  - type "987" into "Security code"
  - do: click button "Continue to review"
    expect:
      - text "Review your order"
      - 'text "Order total: $54.00"'

  - do: check "I accept the terms"
    expect: checkbox "I accept the terms" is checked
  - do: click button "Place order"
    expect: text "Thank you for your order"
