// The fields and validation rules of each checkout step.

import { Field, Problem, type Values, validity } from "./form";

interface StepProps {
  values: Values;
  errors: Values;
}

interface TextProps extends StepProps {
  name: string;
  label: string;
  autocomplete: string;
  placeholder?: string;
  inputMode?: "numeric";
}

const COUNTRIES = ["Canada", "Germany", "Japan", "Norway", "United Kingdom", "United States"];

function Text({ values, errors, name, label, ...input }: TextProps) {
  return (
    <Field name={name} label={label} error={errors[name]}>
      <input id={name} name={name} defaultValue={values[name] ?? ""} {...input} {...validity(name, errors[name])} />
    </Field>
  );
}

function Shipping(props: StepProps) {
  const { values, errors } = props;
  return (
    <>
      <Text {...props} name="name" label="Full name" autocomplete="name" />
      <Text {...props} name="street" label="Street address" autocomplete="address-line1" />
      <div class="pair">
        <Text {...props} name="city" label="City" autocomplete="address-level2" />
        <Field name="country" label="Country" error={errors.country}>
          <select id="country" name="country" autocomplete="country-name" {...validity("country", errors.country)}>
            <option value="">Choose a country</option>
            {COUNTRIES.map((country) => (
              <option key={country} selected={country === values.country}>
                {country}
              </option>
            ))}
          </select>
        </Field>
      </div>
    </>
  );
}

function Payment(props: StepProps) {
  return (
    <>
      <p class="muted">Use a made-up card, such as 4242 4242 4242 4242.</p>
      <Text {...props} name="card" label="Card number" autocomplete="cc-number" inputMode="numeric" />
      <div class="pair">
        <Text {...props} name="expiry" label="Expiry date" autocomplete="cc-exp" placeholder="MM/YY" />
        <Text {...props} name="code" label="Security code" autocomplete="cc-csc" inputMode="numeric" />
      </div>
    </>
  );
}

function Review({ values, errors }: StepProps) {
  return (
    <>
      <dl class="pair">
        <div>
          <dt>Ship to</dt>
          <dd>{values.name}</dd>
          <dd>{values.street}</dd>
          <dd>{`${values.city}, ${values.country}`}</dd>
        </div>
        <div>
          <dt>Pay with</dt>
          <dd>{`Card ending in ${values.card?.replace(/\D/g, "").slice(-4)}`}</dd>
        </div>
      </dl>
      <label class="check">
        <input type="checkbox" name="terms" {...validity("terms", errors.terms)} />I accept the terms
      </label>
      <Problem name="terms" error={errors.terms} />
    </>
  );
}

type Rule = [field: string, valid: RegExp, message: string];

export const STEPS = [
  {
    name: "Shipping",
    title: "Shipping address",
    submit: "Continue to payment",
    Fields: Shipping,
    rules: [
      ["name", /./, "Full name is required."],
      ["street", /./, "Street address is required."],
      ["city", /./, "City is required."],
      ["country", /./, "Country is required."],
    ] satisfies Rule[],
  },
  {
    name: "Payment",
    title: "Payment details",
    submit: "Continue to review",
    Fields: Payment,
    rules: [
      ["card", /^(\d[ -]?){16}$/, "Card number must have 16 digits."],
      ["expiry", /^(0[1-9]|1[0-2]) ?\/ ?\d\d$/, "Expiry date must be MM/YY."],
      ["code", /^\d{3,4}$/, "Security code must have 3 or 4 digits."],
    ] satisfies Rule[],
  },
  {
    name: "Review",
    title: "Review your order",
    submit: "Place order",
    Fields: Review,
    rules: [["terms", /./, "You must accept the terms."]] satisfies Rule[],
  },
] as const;
