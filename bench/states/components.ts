// Component libraries, rendered by their own code. The labels are model-labelled.

import type { Library } from "./sample.ts";

const SPINNERS = "Bar Beat Bounce Circle Clip Clock Dot Fade Grid Hash Moon Propagate Puff Pulse Ring Scale Sync".split(
  " ",
);
const SHOELACE = ["spinner", "skeleton", "alert", "progress-bar", "progress-ring", "badge", "button"];

export const COMPONENTS: Library[] = [
  {
    name: "mui",
    imports: `import { Alert, Backdrop, Badge, Button, Chip, CircularProgress, LinearProgress, Skeleton, Snackbar,
      TextField } from "@mui/material";`,
    samples: [
      ["loading", "<CircularProgress />"],
      ["loading", "<LinearProgress />"],
      ["loading", "<Skeleton width={200} />"],
      ["loading", '<Skeleton variant="rectangular" animation="wave" height={80} />'],
      ["loading", "<Button loading>Save</Button>"],
      ["loading", "<Backdrop open><CircularProgress /></Backdrop>"],
      ["error", '<Alert severity="error">The printer is on strike.</Alert>'],
      ["error", '<Alert severity="error" variant="filled">Order saved, payment declined.</Alert>'],
      ["error", '<TextField error label="Age" helperText="Too young" />'],
      ["error", '<Snackbar open message="Could not send your message" />'],
      ["success", '<Alert severity="success">You are on the list.</Alert>'],
      ["success", '<Snackbar open message="Note archived" />'],
      ["ready", '<Alert severity="info">A new version is out.</Alert>'],
      ["ready", '<Alert severity="warning">Deleting a project cannot be undone.</Alert>'],
      ["ready", '<CircularProgress variant="determinate" value={60} />'],
      ["ready", '<><Badge color="error" badgeContent={4}>Inbox</Badge><Chip color="error" label="Overdue" /></>'],
      ["ready", '<Button color="error" variant="contained">Delete</Button>'],
    ],
  },
  {
    name: "antd",
    imports: `import { Alert, Badge, Button, Empty, Form, Input, Progress, Result, Skeleton, Spin, Table, Tag, message,
      notification } from "antd";`,
    samples: [
      ["loading", "<Spin />"],
      ["loading", "<Skeleton active />"],
      ["loading", "<Skeleton />"],
      ["loading", "<Button loading>Save</Button>"],
      ["loading", '<Table loading columns={[{ title: "Name" }]} dataSource={[]} />'],
      ["loading", '() => message.loading("Action in progress", 0)'],
      ["error", '<Alert type="error" showIcon title="Quota used up" />'],
      ["error", '<Result status="error" title="Submission Failed" />'],
      ["error", '<Result status="500" title="500" subTitle="Sorry, something went wrong." />'],
      ["error", '<Form><Form.Item validateStatus="error" help="Use letters only"><Input /></Form.Item></Form>'],
      ["error", '() => message.error("No such coupon", 0)'],
      ["error", '() => notification.error({ title: "Sync stopped", duration: 0 })'],
      ["success", '<Result status="success" title="Your server is on its way" />'],
      ["success", '() => message.success("All good", 0)'],
      ["empty", "<Empty />"],
      ["empty", '<Table columns={[{ title: "Name" }]} dataSource={[]} />'],
      ["ready", '<Progress percent={50} status="active" />'],
      ["ready", '<Badge status="processing" text="Running" />'],
      ["ready", '<><Tag color="error">error</Tag><Tag color="success">success</Tag></>'],
    ],
  },
  {
    name: "shoelace",
    styles: ["@shoelace-style/shoelace/dist/themes/light.css"],
    imports: SHOELACE.map((name) => `import "@shoelace-style/shoelace/dist/components/${name}/${name}.js";`).join(""),
    samples: [
      ["loading", "<sl-spinner />"],
      ["loading", '<sl-skeleton effect="sheen" />'],
      ["loading", "<sl-progress-bar indeterminate />"],
      ["loading", "<sl-button loading>Save</sl-button>"],
      ["error", '<sl-alert variant="danger" open>Your card has no funds</sl-alert>'],
      ["success", '<sl-alert variant="success" open>You can safely exit the app now</sl-alert>'],
      ["ready", '<sl-badge variant="danger" pill pulse>1</sl-badge>'],
      ["ready", '<sl-progress-ring value="25" />'],
      ["ready", '<sl-alert variant="danger">Your card has no funds</sl-alert>'],
    ],
  },
  {
    name: "react-spinners",
    imports: 'import * as Spinners from "react-spinners";',
    samples: SPINNERS.map((name) => ["loading", `<Spinners.${name}Loader color="#36d7b7" />`]),
  },
  {
    name: "react-loading-skeleton",
    styles: ["react-loading-skeleton/dist/skeleton.css"],
    imports: 'import Skeleton from "react-loading-skeleton";',
    samples: [["loading", "<Skeleton count={3} />"]],
  },
  {
    name: "react-toastify",
    imports: 'import { ToastContainer, toast } from "react-toastify";',
    host: "<ToastContainer autoClose={60000} />",
    samples: [
      ["loading", '() => toast.loading("Hang on")'],
      ["error", '() => toast.error("That seat is gone")'],
      ["success", '() => toast.success("Seat 12A is yours")'],
      ["ready", '() => toast.info("Boarding begins at nine")'],
    ],
  },
  {
    name: "react-hot-toast",
    imports: 'import toast, { Toaster } from "react-hot-toast";',
    host: "<Toaster toastOptions={{ duration: 60000 }} />",
    samples: [
      ["loading", '() => toast.loading("Hang on")'],
      ["error", '() => toast.error("That seat is gone")'],
      ["success", '() => toast.success("Seat 12A is yours")'],
    ],
  },
  {
    name: "sonner",
    imports: 'import { Toaster, toast } from "sonner";',
    host: "<Toaster duration={60000} />",
    samples: [
      ["loading", '() => toast.loading("Hang on")'],
      ["error", '() => toast.error("That seat is gone")'],
      ["success", '() => toast.success("Seat 12A is yours")'],
    ],
  },
  {
    name: "sweetalert2",
    imports: 'import Swal from "sweetalert2";',
    samples: [
      ["loading", '() => Swal.fire({ title: "Hang on", didOpen: () => Swal.showLoading() })'],
      ["error", '() => Swal.fire({ icon: "error", title: "That seat is gone" })'],
      ["success", '() => Swal.fire({ icon: "success", title: "Good job!" })'],
      [
        "ready",
        '() => Swal.fire({ icon: "warning", title: "Are you sure?", text: "You won\'t be able to revert this!" })',
      ],
    ],
  },
  {
    name: "notyf",
    styles: ["notyf/notyf.min.css"],
    imports: 'import { Notyf } from "notyf";',
    samples: [
      ["error", '() => new Notyf({ duration: 0 }).error("Fill in the form first")'],
      ["success", '() => new Notyf({ duration: 0 }).success("You are on the list")'],
    ],
  },
  {
    name: "nprogress",
    styles: ["nprogress/nprogress.css"],
    imports: 'import NProgress from "nprogress";',
    samples: [["loading", "() => NProgress.start()"]],
  },
];
